import type { Fields } from '../../../model/json.js';
import { tableOf } from '../records/books.js';
import { EVERYTHING, type Kind } from '../records/collections.js';
import { endpoint, type Resource, type StripeOperation } from './endpoint.js';
import { pageOfRows, pageSize } from './lists.js';
import { positive, word } from './params.js';
import { compileQuery, type SearchFields } from './search-query.js';

export function searchEndpoint<Name extends Kind>(resource: Resource<Name>, searchable: SearchFields): StripeOperation {
  const { kind, path, sdkName } = resource;
  const url = `${path}/search`;
  return endpoint({
    name: `${sdkName}.search`,
    tool: `search_${kind}`,
    summary: `Search ${kind.replaceAll('_', ' ')} with Stripe's query language, by metadata or ${Object.keys(searchable).join(', ')}`,
    route: `GET ${url}`,
    required: () => ({ query: word() }),
    optional: () => ({ limit: positive(), page: word() }),
    handle({ query, limit, page }, books, expanded) {
      const matches = compileQuery(query, searchable) as (row: object) => boolean;
      const paging = { limit: pageSize(limit), starting_after: page && Buffer.from(page, 'base64url').toString() };
      const { data, has_more } = pageOfRows(books, kind, paging, {}, url, matches);
      const next_page = has_more ? Buffer.from(data.at(-1)?.id ?? '').toString('base64url') : null;
      const result: Fields = { object: 'search_result', data, has_more, next_page, url };
      if (!expanded.includes('total_count')) return result;
      return { ...result, total_count: tableOf(books, kind).by('listed', EVERYTHING).filter(matches).length };
    },
  });
}
