import { type Fields, isObject } from '../../../model/json.js';
import type { CloneRequest } from '../../../world/exchange.js';
import { readForm } from '../../../world/parameters.js';

/** Git's packs and release assets. Their operations read `request.body` themselves. */
const RAW_BODY_PATH = /^\/[^/]+\/[^/]+\/git-(upload|receive)-pack$|\/releases\/\d+\/assets$/;

/** Endpoints that also take a bare list as their body, with the parameter that it stands for. */
const LIST_BODY_PATH = /\/(labels|contexts|users|teams|apps)\/?$/;

/** GitHub reads a body as JSON whatever its Content-Type says, which is why `curl -d` works. */
export function readParameters({ query, body, path }: CloneRequest): Fields {
  const fields = readForm(query);
  if (body.length === 0 || RAW_BODY_PATH.test(path)) return fields;
  const sent: unknown = JSON.parse(body.toString());
  if (sent === null) return fields;
  if (isObject(sent)) return query === '' ? sent : { ...fields, ...sent };
  const parameter = LIST_BODY_PATH.exec(path)?.[1];
  if (!parameter) throw new Error('Body should be a JSON object');
  return { ...fields, [parameter]: Array.isArray(sent) ? sent : [sent] };
}
