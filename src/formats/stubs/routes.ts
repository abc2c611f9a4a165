import { isObject } from '../../model/json.js';
import { suggestName } from '../../model/nearest.js';
import { pathParametersOf, type StubParameter, type StubResponse, type StubRoute } from '../../model/stub.js';
import { type Data, type DataPath, locate } from '../data.js';
import { refuse } from '../problems.js';
import { refuseValue } from '../values.js';
import { claimName, LONGEST_ROUTE_NAME, shapeOf, snakeCase } from './names.js';
import { placeholdersIn, readResponse } from './responses.js';
import type { WrittenRoute } from './schema.js';

export const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'];

const ROUTE_NAME = new RegExp(`^[A-Za-z][\\w-]{0,${LONGEST_ROUTE_NAME - 1}}$`);
const ROUTE_FORM = 'Write a method and a path, as in "GET /tickets/{id}". {name+} stands for several segments.';

/** Does `work`, and gives whatever it refuses this place. Lines are slow to find, so only a refusal looks for one. */
export type Within = <Result>(path: DataPath, work: () => Result) => Result;

export function readRoutes(written: WrittenRoute[], data: Data, within: Within): StubRoute[] {
  const shapes = new Map<string, number>();
  const names = new Set<string>();
  for (const [position, { name }] of written.entries()) {
    if (name !== undefined) within(['routes', position, 'name'], () => addName(name, names));
  }
  return written.map((entry, position) => {
    const path = ['routes', position];
    const { route: typed, name, summary, read, parameters = {}, responses: listed, ...only } = entry;
    const route = within([...path, 'route'], () => readRoute(typed));
    const earlier = shapes.get(shapeOf(route));
    if (earlier !== undefined) {
      const cause = `the route on line ${data.lineOf(['routes', earlier])} already answers these requests`;
      refuse(cause, 'Keep one route, and list its answers under "responses".', locate(data, [...path, 'route']));
    }
    shapes.set(shapeOf(route), position);
    const [stray] = listed ? Object.keys(only) : [];
    if (stray) refuse('this stands beside "responses"', 'Move it into one of them.', locate(data, [...path, stray]));
    const responses = listed
      ? listed.map((response, index) => readResponse(response, route, [...path, 'responses', index], within))
      : [readResponse(only, route, path, within)];
    const catchAll = responses.findIndex(({ when }) => Object.keys(when).length === 0);
    if (catchAll >= 0 && catchAll < responses.length - 1) {
      refuse(
        'this is never used, since the response before it has no "when" and answers every request',
        'Put that one last. For answers that come one after another, use "sequence".',
        locate(data, [...path, 'responses', catchAll + 1]),
      );
    }
    const declared = Object.entries(parameters).map(([key, type]) => [key, isObject(type) ? type : { type }]);
    return {
      route,
      name: name ?? claimName(snakeCase(route), names),
      summary: summary ?? route,
      writes: !(read ?? /^(GET|OPTIONS) /.test(route)),
      parameters: { ...parametersUsedBy(responses), ...Object.fromEntries(declared) },
      responses,
    };
  });
}

/** Criteria ignore letter case, so names that differ only in that could not be told apart. */
function addName(name: string, names: Set<string>): void {
  if (!ROUTE_NAME.test(name)) {
    refuseValue(name, 'a name for a tool', `Use up to ${LONGEST_ROUTE_NAME} letters, digits and _, as in get_ticket.`);
  }
  if (names.has(name.toLowerCase())) refuse(`another route is already named "${name}"`, 'Rename one of them.');
  names.add(name.toLowerCase());
}

/** Gives the route as the router spells it. Express's `:id` is taken for `{id}`. */
export function readRoute(typed: string): string {
  const [, word = '', written] = /^\s*([a-z]+)\s+(\/(?!\/)\S*)\s*$/i.exec(typed) ?? [];
  if (written === undefined) refuseValue(typed, 'a route', ROUTE_FORM);
  const method = word.toUpperCase();
  if (method === 'HEAD') refuse('HEAD has no routes of its own', 'Write GET, which answers HEAD too.');
  if (!METHODS.includes(method)) refuse(`unknown method "${word}"`, suggestName(method, METHODS));
  if (/[?#]/.test(written)) refuse('a route has no query', 'Match on it with "when: { query: … }".');
  const path = written.replace(/\/:(\w+)(?=\/|$)/g, '/{$1}').replace(/(?<=.)\/$/, '');
  const fixed = path.replace(/\{[A-Za-z_]\w*\}|(?<=\/)\{[A-Za-z_]\w*\+\}(?=\/|$)/g, '');
  if (/[{}*]/.test(fixed)) refuseValue(typed, 'a route', `${ROUTE_FORM} A name has only letters, digits and _.`);
  const names = pathParametersOf(path);
  if (new Set(names).size < names.length) refuse('two parameters of this path have one name', 'Rename one of them.');
  if (path === '/mcp') refuse("/mcp is where the stub's own tools are served", 'Remove this route.');
  return `${method} ${path.replace(/[^ -~]+/g, (text) => encodeURI(Buffer.from(text).toString()))}`;
}

/** What conditions and placeholders name is known to be a parameter, without being declared. */
function parametersUsedBy(responses: StubResponse[]): Record<string, StubParameter> {
  const names = responses.flatMap(({ when: { query = {}, body }, sequence }) => [
    ...Object.keys(query),
    ...Object.keys(isObject(body) && !('$contains' in body) ? body : {}),
    ...sequence.flatMap(placeholdersIn).flatMap((name) => /^(?:query\.(.+)|body\.([^.]+))/.exec(name)?.slice(1) ?? []),
  ]);
  return Object.fromEntries(names.filter(Boolean).map((name) => [name, {}]));
}
