import * as z from 'zod';
import { notFound, refusal } from '../api/errors.js';
import { type RepoAddress, repoInput } from '../api/inputs.js';
import type { Schemas } from '../api/wire.js';
import { type Context, type GitHubOperation, operation } from '../context.js';
import { readRepo, requireRole, writeRepo } from '../repos/access.js';
import { requireBranch } from './branch-operations.js';
import type { Protection } from './collections.js';
import {
  checkRuleFields,
  checkRulesOf,
  presentProtection,
  protect,
  protectionFields,
  reviewRuleFields,
  reviewRulesOf,
} from './protection.js';

const PROTECTION = '/repos/{owner}/{repo}/branches/{branch+}/protection';
const MUST_BE_SENT = ['required_status_checks', 'enforce_admins', 'required_pull_request_reviews', 'restrictions'];

type Shown = Schemas['protected-branch'];

function protectionAt(context: Context, input: RepoAddress & { branch: string }, open = readRepo): Protection {
  const repo = open(context, input);
  requireRole(context, repo, 'admin');
  const protection = context.db.branch_protections.get(
    repo.full_name,
    requireBranch(context.db, repo, input.branch).name,
  );
  if (!protection) throw notFound('Branch not protected');
  return protection;
}

function enabled<Rules>(rules: Rules | null | undefined, what: string): Rules {
  if (!rules) throw notFound(`${what} not enabled`);
  return rules;
}

interface Part<Fields extends z.ZodRawShape> {
  name: string;
  summary: string;
  /** The method, and the path below the protection. */
  route: string;
  fields?(): Fields;
  change?(protection: Protection, input: z.infer<z.ZodObject<Fields>>): Partial<Protection>;
  /** Without it, the answer is 204. */
  show?(protection: Shown): unknown;
}

/** An operation on one part of a protection. */
function part<Fields extends z.ZodRawShape>({
  name,
  summary,
  route,
  fields,
  change,
  show,
}: Part<Fields>): GitHubOperation {
  return operation({
    name: `repos/${name}`,
    summary,
    route: route.replace(' ', ` ${PROTECTION}`),
    tool: 'minor',
    input: () => repoInput({ branch: z.string(), ...fields?.() }),
    handle(input, context) {
      const before = protectionAt(context, input as RepoAddress & { branch: string }, change && writeRepo);
      const changes = change?.(before, input as unknown as z.infer<z.ZodObject<Fields>>);
      const after = changes ? context.db.branch_protections.update(before, changes) : before;
      return show?.(presentProtection(context, after));
    },
  });
}

const showChecks = (shown: Shown): Schemas['status-check-policy'] =>
  enabled(shown.required_status_checks, 'Required status checks');
const showContexts = (shown: Shown): string[] => showChecks(shown).contexts;
const showReviews = (shown: Shown): unknown => enabled(shown.required_pull_request_reviews, 'Pull request reviews');

function contextsPart(
  method: string,
  verb: string,
  combine: (old: string[], given: string[]) => string[],
): GitHubOperation {
  return part({
    name: `${verb.toLowerCase()}-status-check-contexts`,
    summary: `${verb} required status checks`,
    route: `${method} /required_status_checks/contexts`,
    fields: () => ({ contexts: z.array(z.string()) }),
    change({ required_status_checks: rules }, { contexts }) {
      const old = enabled(rules, 'Required status checks');
      return { required_status_checks: checkRulesOf({ contexts: combine(old.contexts, contexts) }, old) };
    },
    show: showContexts,
  });
}

export const protectionOperations: GitHubOperation[] = [
  operation({
    name: 'repos/get-branch-protection',
    summary: "Get a branch's protection",
    route: `GET ${PROTECTION}`,
    input: () => repoInput({ branch: z.string() }),
    handle: (input, context) => presentProtection(context, protectionAt(context, input)),
  }),
  operation({
    name: 'repos/update-branch-protection',
    summary: `Replace a branch's protection. Send each of ${MUST_BE_SENT.join(', ')}, as null to turn it off`,
    route: `PUT ${PROTECTION}`,
    input: () => repoInput({ branch: z.string(), ...protectionFields(z.object) }),
    handle(input, context) {
      const { name, repo } = requireBranch(context.db, writeRepo(context, input, 'admin'), input.branch);
      const missing = MUST_BE_SENT.filter((field) => !(field in input));
      if (missing.length > 0 && !context.request.mcp) {
        throw refusal(
          422,
          `Invalid request.\n\n"${missing.join('", "')}" ${missing.length > 1 ? "weren't" : "wasn't"} supplied.`,
        );
      }
      return presentProtection(context, protect(context.db, repo, name, input));
    },
  }),
  operation({
    name: 'repos/delete-branch-protection',
    summary: "Remove a branch's protection",
    route: `DELETE ${PROTECTION}`,
    input: () => repoInput({ branch: z.string() }),
    handle: (input, context) => context.db.branch_protections.delete(protectionAt(context, input, writeRepo)),
  }),
  part({
    name: 'get-admin-branch-protection',
    summary: 'Get whether protection binds administrators',
    route: 'GET /enforce_admins',
    show: (shown) => shown.enforce_admins,
  }),
  part({
    name: 'set-admin-branch-protection',
    summary: 'Make protection bind administrators',
    route: 'POST /enforce_admins',
    change: () => ({ enforce_admins: true }),
    show: (shown) => shown.enforce_admins,
  }),
  part({
    name: 'delete-admin-branch-protection',
    summary: 'Exempt administrators from protection',
    route: 'DELETE /enforce_admins',
    change: () => ({ enforce_admins: false }),
  }),
  part({
    name: 'get-pull-request-review-protection',
    summary: 'Get the required reviews',
    route: 'GET /required_pull_request_reviews',
    show: showReviews,
  }),
  part({
    name: 'update-pull-request-review-protection',
    summary: 'Change the required reviews',
    route: 'PATCH /required_pull_request_reviews',
    fields: () => reviewRuleFields(z.object),
    change: (old, given) => ({
      required_pull_request_reviews: reviewRulesOf(given, old.required_pull_request_reviews),
    }),
    show: showReviews,
  }),
  part({
    name: 'delete-pull-request-review-protection',
    summary: 'Stop requiring pull requests and reviews',
    route: 'DELETE /required_pull_request_reviews',
    change: () => ({ required_pull_request_reviews: null }),
  }),
  part({
    name: 'get-status-checks-protection',
    summary: 'Get the rules for status checks',
    route: 'GET /required_status_checks',
    show: showChecks,
  }),
  part({
    name: 'update-status-check-protection',
    summary: 'Change the rules for status checks',
    route: 'PATCH /required_status_checks',
    fields: () => checkRuleFields(z.object),
    change: ({ required_status_checks: old }, given) => ({
      required_status_checks: checkRulesOf(given, enabled(old, 'Required status checks')),
    }),
    show: showChecks,
  }),
  part({
    name: 'remove-status-check-protection',
    summary: 'Stop requiring status checks',
    route: 'DELETE /required_status_checks',
    change: () => ({ required_status_checks: null }),
  }),
  part({
    name: 'get-all-status-check-contexts',
    summary: 'List required status checks',
    route: 'GET /required_status_checks/contexts',
    show: showContexts,
  }),
  contextsPart('POST', 'Add', (old, given) => [...old, ...given]),
  contextsPart('PUT', 'Set', (_, given) => given),
  contextsPart('DELETE', 'Remove', (old, given) => old.filter((context) => !given.includes(context))),
  part({
    name: 'get-access-restrictions',
    summary: 'Get who may push to a branch',
    route: 'GET /restrictions',
    show: (shown) => enabled(shown.restrictions, 'Push restrictions'),
  }),
  part({
    name: 'delete-access-restrictions',
    summary: 'Stop restricting who may push to a branch',
    route: 'DELETE /restrictions',
    change: () => ({ restrictions: null }),
  }),
];
