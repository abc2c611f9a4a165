import * as z from 'zod';
import { Gap } from '../../../world/exchange.js';
import { findOrg, findUser } from '../accounts/accounts.js';
import { presentUser } from '../accounts/present.js';
import { findTeam } from '../accounts/teams.js';
import { validationFailed } from '../api/errors.js';
import type { Shape } from '../api/inputs.js';
import type { Schemas } from '../api/wire.js';
import type { Acting, Db } from '../context.js';
import { presentTeams } from '../pulls/present.js';
import { repoOf } from '../repos/access.js';
import type { Repo } from '../repos/collections.js';
import { branchUrl } from './branch-operations.js';
import type { Protection } from './collections.js';

// Reading and showing a branch's protection. What it forbids is in protection-rules.ts.

const SWITCHES = [
  'required_linear_history',
  'required_conversation_resolution',
  'allow_force_pushes',
  'allow_deletions',
  'allow_fork_syncing',
  'block_creations',
  'lock_branch',
] as const;

type Switch = (typeof SWITCHES)[number];
type CheckRules = NonNullable<Protection['required_status_checks']>;
type ReviewRules = NonNullable<Protection['required_pull_request_reviews']>;
type Actors = Partial<Record<'users' | 'teams' | 'apps', string[]>>;

export interface GivenCheckRules extends Partial<CheckRules> {
  checks?: { context: string; app_id?: number | null }[];
}

export interface GivenReviewRules extends Partial<ReviewRules> {
  dismissal_restrictions?: Actors;
  bypass_pull_request_allowances?: Actors;
}

export interface GivenProtection extends Partial<Record<Switch | 'enforce_admins', boolean | null>> {
  required_status_checks?: GivenCheckRules | null;
  required_pull_request_reviews?: GivenReviewRules | null;
  restrictions?: Actors | null;
}

/** Requests ignore a field that is unknown, and Seed State refuses it. */
type ObjectOf = <Fields extends z.ZodRawShape>(fields: Fields) => z.ZodType<z.infer<z.ZodObject<Fields>>>;

function actors(object: ObjectOf): z.ZodType<Actors> {
  const names = z.array(z.string()).optional();
  return object({ users: names, teams: names, apps: names });
}

export function checkRuleFields(object: ObjectOf): Shape<GivenCheckRules> {
  return {
    strict: z.boolean().optional(),
    contexts: z.array(z.string()).optional(),
    checks: z.array(object({ context: z.string(), app_id: z.number().nullish() })).optional(),
  };
}

export function reviewRuleFields(object: ObjectOf): Shape<GivenReviewRules> {
  return {
    required_approving_review_count: z.number().int().min(0).max(6).optional(),
    dismiss_stale_reviews: z.boolean().optional(),
    require_code_owner_reviews: z.boolean().optional(),
    require_last_push_approval: z.boolean().optional(),
    dismissal_restrictions: actors(object).optional(),
    bypass_pull_request_allowances: actors(object).optional(),
  };
}

export function protectionFields(object: ObjectOf): Shape<GivenProtection> {
  const optionalFlag = z.boolean().nullish();
  return {
    required_status_checks: object(checkRuleFields(object)).nullish(),
    required_pull_request_reviews: object(reviewRuleFields(object)).nullish(),
    restrictions: actors(object).nullish(),
    enforce_admins: optionalFlag,
    ...forEachSwitch(() => optionalFlag),
  };
}

function forEachSwitch<Value>(valueFor: (name: Switch) => Value): Record<Switch, Value> {
  return Object.fromEntries(SWITCHES.map((name) => [name, valueFor(name)])) as Record<Switch, Value>;
}

export function protect(db: Db, repo: Repo, branch: string, given: GivenProtection): Protection {
  const { required_status_checks: checks, required_pull_request_reviews: reviews, restrictions } = given;
  return db.branch_protections.put({
    repo: repo.full_name,
    branch,
    required_status_checks: checks ? checkRulesOf(checks) : null,
    required_pull_request_reviews: reviews ? reviewRulesOf(reviews) : null,
    restrictions: restrictions ? restrictionsOf(db, repo, restrictions) : null,
    enforce_admins: given.enforce_admins ?? false,
    ...forEachSwitch((name) => given[name] ?? false),
  });
}

export function checkRulesOf({ strict, contexts, checks }: GivenCheckRules, old?: CheckRules | null): CheckRules {
  if (checks?.some(({ app_id }) => (app_id ?? -1) !== -1)) throw new Gap('required checks that name an app_id');
  const named = [...(contexts ?? []), ...(checks ?? []).map(({ context }) => context)];
  return {
    strict: strict ?? old?.strict ?? false,
    contexts: contexts || checks ? [...new Set(named)] : (old?.contexts ?? []),
  };
}

export function reviewRulesOf(given: GivenReviewRules, old?: ReviewRules | null): ReviewRules {
  for (const field of ['dismissal_restrictions', 'bypass_pull_request_allowances'] as const) {
    if (Object.values(given[field] ?? {}).flat().length > 0) throw new Gap(`${field} in branch protection`);
  }
  return {
    required_approving_review_count: given.required_approving_review_count ?? old?.required_approving_review_count ?? 1,
    dismiss_stale_reviews: given.dismiss_stale_reviews ?? old?.dismiss_stale_reviews ?? false,
    require_code_owner_reviews: given.require_code_owner_reviews ?? old?.require_code_owner_reviews ?? false,
    require_last_push_approval: given.require_last_push_approval ?? old?.require_last_push_approval ?? false,
  };
}

function restrictionsOf(db: Db, repo: Repo, { users = [], teams = [], apps = [] }: Actors): Protection['restrictions'] {
  if (!findOrg(db, repo.owner))
    throw validationFailed('Only organization repositories can have users and team restrictions');
  if (apps.length > 0) throw new Gap('apps in the push restrictions of branch protection');
  const known = (name: string, stored: string | undefined): string => {
    if (stored === undefined) throw validationFailed(`Could not resolve to a user or team named '${name}'`);
    return stored;
  };
  return {
    users: users.map((login) => known(login, findUser(db, login)?.login)),
    teams: teams.map((slug) => known(slug, findTeam(db, repo.owner, slug)?.slug)),
  };
}

export function presentProtection(acting: Acting, protection: Protection): Schemas['protected-branch'] {
  const { required_status_checks: checks, required_pull_request_reviews: reviews, restrictions } = protection;
  const url = `${branchUrl(acting, protection.repo, protection.branch)}/protection`;
  return {
    url,
    required_status_checks: checks
      ? {
          url: `${url}/required_status_checks`,
          ...checks,
          contexts_url: `${url}/required_status_checks/contexts`,
          checks: checks.contexts.map((context) => ({ context, app_id: null })),
        }
      : undefined,
    required_pull_request_reviews: reviews ? { url: `${url}/required_pull_request_reviews`, ...reviews } : undefined,
    restrictions: restrictions
      ? {
          url: `${url}/restrictions`,
          users_url: `${url}/restrictions/users`,
          teams_url: `${url}/restrictions/teams`,
          apps_url: `${url}/restrictions/apps`,
          users: restrictions.users.map((login) => ({ ...presentUser(acting, login), gravatar_id: '' })),
          teams: presentTeams(acting, repoOf(acting.db, protection), restrictions.teams),
          apps: [],
        }
      : undefined,
    required_signatures: { url: `${url}/required_signatures`, enabled: false },
    enforce_admins: { url: `${url}/enforce_admins`, enabled: protection.enforce_admins },
    ...forEachSwitch((name) => ({ enabled: protection[name] })),
  };
}
