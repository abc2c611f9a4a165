import * as z from 'zod';
import { boolean, integer } from '../../../world/parameters.js';
import { presentUser } from '../accounts/present.js';
import { found } from '../api/errors.js';
import { type Context, type GitHubOperation, operation } from '../context.js';
import { presentIssue } from '../issues/present.js';
import type { Label } from '../labels/collection.js';
import { presentLabel } from '../labels/labels.js';
import { readRepo } from '../repos/access.js';
import { presentRepo } from '../repos/present.js';
import { searchAccounts, searchRepos } from './directory.js';
import { compile, containing } from './matching.js';
import { parseQuery } from './query.js';
import { inOrder, SEARCH_RENAME, searchInput, searchReply } from './results.js';
import { searchThreads } from './threads.js';

const TOOL_SCOPES: Record<string, string> = {
  search_issues: 'is:issue',
  search_pull_requests: 'is:pr',
  search_users: 'type:user',
  search_orgs: 'type:org',
};

/** The MCP tools narrow a query to their own kind, and to the repository that their arguments name. */
function queryOf({ request }: Context, { q, owner, repo }: { q: string; owner?: string; repo?: string }): string {
  if (!request.mcp) return q;
  const place = owner && repo && !q.includes('repo:') ? `repo:${owner}/${repo}` : '';
  return `${TOOL_SCOPES[request.mcp.tool] ?? ''} ${place} ${q}`;
}

export const searchOperations: GitHubOperation[] = [
  operation({
    name: 'search/issues-and-pull-requests',
    summary: 'Search issues and pull requests',
    route: 'GET /search/issues',
    tool: [
      { name: 'search_issues', rename: SEARCH_RENAME },
      { name: 'search_pull_requests', rename: SEARCH_RENAME },
    ],
    input: () =>
      z.object({
        ...searchInput(),
        advanced_search: boolean().optional(),
        owner: z.string().optional(),
        repo: z.string().optional(),
      }),
    unsupported: ['search_type'],
    handle(input, context) {
      const threads = searchThreads(context, queryOf(context, input), { ...input, isAdvanced: input.advanced_search });
      return searchReply(context, input, threads, (thread) => presentIssue(context, thread), {
        search_type: 'lexical',
      });
    },
  }),
  operation({
    name: 'search/repos',
    summary: 'Search repositories',
    route: 'GET /search/repositories',
    tool: { name: 'search_repositories', rename: SEARCH_RENAME },
    input: () => z.object(searchInput()),
    handle: (input, context) =>
      searchReply(context, input, searchRepos(context, input.q, input), (repo) => presentRepo(context, repo)),
  }),
  operation({
    name: 'search/users',
    summary: 'Search users and organizations',
    route: 'GET /search/users',
    tool: [
      { name: 'search_users', rename: SEARCH_RENAME },
      { name: 'search_orgs', rename: SEARCH_RENAME },
    ],
    input: () => z.object(searchInput()),
    handle(input, context) {
      const accounts = searchAccounts(context, queryOf(context, input), input);
      return searchReply(context, input, accounts, ({ login }) => presentUser(context, login));
    },
  }),
  operation({
    name: 'search/labels',
    summary: "Search a repository's labels",
    route: 'GET /search/labels',
    tool: 'minor',
    input: () => z.object({ repository_id: integer(), ...searchInput() }),
    handle(input, context) {
      const { owner, name } = found(context.db.repos.get(input.repository_id));
      const labels = context.db.labels.by('repo', readRepo(context, { owner, repo: name }).full_name);
      const query = parseQuery(input.q);
      // Here, unlike in other searches, any one of the words will do.
      const anyWord = query.kind === 'all' ? { ...query, kind: 'any' as const } : query;
      const test = compile<Label>(anyWord, {
        qualifiers: {},
        text: containing((label) => [label.name, label.description]),
      });
      const sorted = inOrder(labels.filter(test), query, input, { created: (label) => label.id });
      return searchReply(context, input, sorted, (label) => presentLabel(context, label));
    },
  }),
];
