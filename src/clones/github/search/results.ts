import * as z from 'zod';
import { Gap, Reply } from '../../../world/exchange.js';
import type { Rank } from '../../../world/store/bucket.js';
import { findAccount } from '../accounts/accounts.js';
import { refusal } from '../api/errors.js';
import type { Shape } from '../api/inputs.js';
import { PAGING_RENAME, type PageInput, pageOf, pageSize, paging, sortedBy } from '../api/paging.js';
import type { Acting, Context } from '../context.js';
import { can, findRepo } from '../repos/access.js';
import { invalidQuery, type Query, valuesOf } from './query.js';

export const MOST_RESULTS = 1000;

/** For a search tool's `rename`. */
export const SEARCH_RENAME = { query: 'q', ...PAGING_RENAME };

export interface Ordering {
  sort?: string;
  order?: 'asc' | 'desc';
}

export interface SearchInput extends PageInput, Ordering {
  q: string;
}

export function searchInput(): Shape<SearchInput> {
  return {
    q: z.string().describe("Words and qualifiers, in GitHub's search syntax"),
    sort: z.string().optional(),
    order: z.enum(['asc', 'desc']).optional(),
    ...paging(),
  };
}

/** What `in:` names, or else the usual places. */
export function placesOf<Place extends string>(query: Query, known: readonly Place[], usual = known): readonly Place[] {
  const asked = valuesOf(query, 'in').map((value) => {
    const place = known.find((name) => name === value.toLowerCase() || name === `${value.toLowerCase()}s`);
    if (!place) throw new Gap(`the search qualifier in:${value}`);
    return place;
  });
  return asked.length > 0 ? asked : usual;
}

/** Sorts by the `sort` parameter, else by a `sort:` qualifier. With neither, the rows keep their order. */
export function inOrder<Row>(
  rows: Row[],
  query: Query,
  input: Ordering,
  ranks: Record<string, (row: Row) => Rank>,
): Row[] {
  const [, qualified, direction] = /^(.*?)(?:-(asc|desc))?$/.exec(valuesOf(query, 'sort')[0] ?? '') ?? [];
  const sort = input.sort || qualified;
  if (!sort || /^(best.match|relevance)$/.test(sort)) return rows;
  const rankOf = Object.hasOwn(ranks, sort) ? ranks[sort] : undefined;
  if (!rankOf) throw new Gap(`sorting a search by ${sort}`);
  const order = input.sort || !direction ? input.order : direction;
  return sortedBy(rows, rankOf, order === 'asc' ? 'asc' : 'desc');
}

/** GitHub refuses a search only when the caller can see none of the repositories and accounts that it names. */
export function requireSomeScope(acting: Acting, query: Query): void {
  const repos = valuesOf(query, 'repo').map((name) => findRepo(acting.db, name));
  const owners = ['org', 'user', 'owner'].flatMap((name) => valuesOf(query, name));
  if (repos.length + owners.length === 0) return;
  if (repos.some((repo) => repo && can(acting, repo, 'read'))) return;
  if (owners.some((name) => findAccount(acting.db, loginIn(acting, name)))) return;
  throw invalidQuery(
    'The listed users and repositories cannot be searched either because the resources do not exist or you do not have permission to view them.',
  );
}

/** A qualifier may write a login as `@me`, or an app's as `app/name`. */
export function loginIn({ db, actor }: Acting, value: string): string {
  if (value === '@me') return actor.login ?? '';
  const name = value.replace(/^@/, '').replace(/^app\/(.*)$/, '$1[bot]');
  return findAccount(db, name)?.login ?? name;
}

export function searchReply<Row>(
  context: Context,
  input: PageInput,
  rows: Row[],
  present: (row: Row) => object,
  more?: object,
): Reply {
  if (((input.page ?? 1) - 1) * pageSize(input) >= MOST_RESULTS) {
    throw refusal(422, `Only the first ${MOST_RESULTS} search results are available`);
  }
  const page = pageOf(context, input, rows.slice(0, MOST_RESULTS));
  const items = page.rows.map((row) => ({ ...present(row), score: 1 }));
  return Reply.json(
    200,
    { total_count: rows.length, incomplete_results: false, items, ...more },
    { headers: page.headers },
  );
}
