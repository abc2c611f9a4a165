import type * as Schema from '@octokit/graphql-schema';
import { isoSeconds } from '../../../../world/clock.js';
import { Gap, Refusal } from '../../../../world/exchange.js';
import { findOrg, findUser } from '../../accounts/accounts.js';
import { spend } from '../../api/rate-limits.js';
import type { Context } from '../../context.js';
import { findThread } from '../../issues/threads.js';
import { findRepo } from '../../repos/access.js';
import { searchAccounts, searchRepos } from '../../search/directory.js';
import { MOST_RESULTS } from '../../search/results.js';
import { searchThreads } from '../../search/threads.js';
import type { Listing } from '../engine/connections.js';
import { FieldRefusal, resolved } from '../engine/errors.js';
import { type Resolvers, typed } from '../engine/fields.js';
import { accountNamed, ifReadable, nodeWithId, typedThread } from '../nodes.js';
import { repositoryNamed } from './accounts.js';

function results<Row>(countName: string, find: () => Row[], toNode: (row: Row) => object): Listing<object> {
  const all = unlessRefused(find);
  const rows = {
    length: Math.min(all.length, MOST_RESULTS),
    slice: (start?: number, end?: number): object[] => all.slice(start, end).map(toNode),
  };
  const none = { issueCount: 0, repositoryCount: 0, userCount: 0, codeCount: 0, discussionCount: 0, wikiCount: 0 };
  return { rows, more: { ...none, [countName]: all.length } };
}

/** A search that REST refuses finds nothing here. */
function unlessRefused<Row>(find: () => Row[]): Row[] {
  try {
    return find();
  } catch (error) {
    if (error instanceof Refusal) return [];
    throw error;
  }
}

function search(_: unknown, { query, type }: Schema.QuerySearchArgs, context: Context): Listing<object> {
  switch (type) {
    case 'ISSUE':
    case 'ISSUE_ADVANCED':
      return results('issueCount', () => searchThreads(context, query, { isAdvanced: type !== 'ISSUE' }), typedThread);
    case 'REPOSITORY':
      return results(
        'repositoryCount',
        () => searchRepos(context, query),
        (repo) => typed('Repository', repo),
      );
    case 'USER':
      return results(
        'userCount',
        () => searchAccounts(context, query),
        (account) => typed(account.type, account),
      );
    default:
      throw new Gap(`a GraphQL search of the type ${type}`);
  }
}

/** An error in a list's place refuses that one item. */
function nodeOrRefusal(context: Context, id: string): object {
  try {
    return nodeWithId(context, id);
  } catch (error) {
    if (error instanceof FieldRefusal) return error;
    throw error;
  }
}

function resource(_: unknown, { url }: Schema.QueryResourceArgs, context: Context): object | undefined {
  const [, name, number] =
    /^(?:https:\/\/github\.com)?\/([^/]+\/[^/]+)(?:\/(?:issues|pull)\/(\d+))?\/?$/.exec(url) ?? [];
  if (!name) throw new Gap(`the GraphQL field Query.resource for ${url}`);
  const repo = ifReadable(context, findRepo(context.db, name));
  if (!repo || !number) return repo && typed('Repository', repo);
  const thread = findThread(context.db, repo.full_name, Number(number));
  return thread && typedThread(thread);
}

export const query: Resolvers<object> = {
  viewer: (_, __, { db, actor }) => findUser(db, actor.login ?? ''),
  user: (_, { login }: Schema.QueryUserArgs, { db }) =>
    resolved(findUser(db, login), `a User with the login of '${login}'.`),
  organization: (_, { login }: Schema.QueryOrganizationArgs, { db }) =>
    resolved(findOrg(db, login), `an Organization with the login of '${login}'.`),
  repositoryOwner: (_, { login }: Schema.QueryRepositoryOwnerArgs, { db }) => accountNamed(db, login),
  repository: (_, { owner, name, followRenames }: Schema.QueryRepositoryArgs, context) =>
    repositoryNamed(context, `${owner}/${name}`, followRenames),
  node: (_, { id }: Schema.QueryNodeArgs, context) => nodeWithId(context, id),
  nodes: (_, { ids }: Schema.QueryNodesArgs, context) => ids.map((id) => nodeOrRefusal(context, id)),
  resource,
  search,
  rateLimit(_, __, context) {
    // This call is counted once it has been answered.
    const { limit, remaining, used, reset } = spend(context, 'graphql', 0);
    return { limit, cost: 1, remaining: remaining - 1, used: used + 1, resetAt: isoSeconds(reset * 1000) };
  },
};
