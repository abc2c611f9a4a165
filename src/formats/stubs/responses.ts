import { validateHeaderName, validateHeaderValue } from 'node:http';
import { suggestName } from '../../model/nearest.js';
import { PLACEHOLDER, pathParametersOf, type StubReply, type StubResponse } from '../../model/stub.js';
import type { DataPath } from '../data.js';
import { refuse } from '../problems.js';
import type { Within } from './routes.js';
import type { WrittenReply, WrittenResponse } from './schema.js';

const KNOWN_PLACEHOLDER = /^(count|now|body|(body|query|headers|path)\..+)$/;
const FRAMING_HEADERS = ['content-length', 'transfer-encoding'];

export function readResponse(written: WrittenResponse, route: string, path: DataPath, within: Within): StubResponse {
  const { when = {}, sequence, afterLast, ...only } = written;
  for (const name of Object.keys(when.path ?? {})) {
    within([...path, 'when', 'path', name], () => checkPathParameter(name, route));
  }
  const [stray] = sequence ? Object.keys(only) : [];
  if (stray) within([...path, stray], () => refuse('this stands beside "sequence"', 'Move it into each step.'));
  if (afterLast && !sequence) {
    within([...path, 'afterLast'], () => refuse('there is no "sequence" here', 'Add one, or remove this.'));
  }
  return {
    when: when.headers ? { ...when, headers: inLowerCase(when.headers) } : when,
    sequence: sequence
      ? sequence.map((reply, step) => within([...path, 'sequence', step], () => readReply(reply, route)))
      : [within(path, () => readReply(only, route))],
    afterLast: afterLast ?? 'repeat',
  };
}

function readReply({ status, headers: written = {}, ...content }: WrittenReply, route: string): StubReply {
  const parts = [content.body, content.base64].filter((part) => part !== undefined);
  if (parts.length > 1) refuse('this has both "body" and "base64"', 'Keep one of the two.');
  if (parts.length === 0 && status === undefined) refuse('this has no answer', 'Give it a "status" or a "body".');
  if (parts.length > 0 && (status === 204 || status === 304)) {
    refuse(`a response with status ${status} has no body`, 'Remove the body, or change the status.');
  }
  const headers = Object.entries(inLowerCase(written)).map(([name, value]) => readHeader(name, String(value)));
  const reply: StubReply = { status: status ?? 200, headers: Object.fromEntries(headers), ...content };
  // YAML reads an unquoted {{name}} as a map whose key is a map.
  if (!reply.literal && /\{"\{ [\w.-]+ \}":null\}/.test(JSON.stringify(reply))) {
    refuse('a placeholder here is not in quotes', 'Write it as in id: "{{path.id}}".');
  }
  for (const name of placeholdersIn(reply)) checkPlaceholder(name, route);
  return reply;
}

function readHeader(name: string, value: string): [string, string] {
  if (FRAMING_HEADERS.includes(name)) refuse(`the header ${name} follows from the body`, 'Remove it.');
  try {
    validateHeaderName(name);
    validateHeaderValue(name, value);
  } catch {
    refuse(`the header "${name}" cannot be sent`, 'Use plain ASCII on one line, with no space in the name.');
  }
  return [name, value];
}

export function placeholdersIn({ headers, body, literal }: StubReply): string[] {
  if (literal) return [];
  return [...JSON.stringify([headers, body]).matchAll(PLACEHOLDER)].map(([, name]) => name as string);
}

function checkPlaceholder(name: string, route: string): void {
  if (!KNOWN_PLACEHOLDER.test(name)) {
    refuse(
      `unknown placeholder {{${name}}}`,
      'Use path.…, query.…, headers.…, body, body.…, count or now. To send the braces as they are, add "literal: true".',
    );
  }
  if (name.startsWith('path.')) checkPathParameter(name.slice('path.'.length), route);
}

function checkPathParameter(name: string, route: string): void {
  const known = pathParametersOf(route);
  if (known.includes(name)) return;
  refuse(`${route} has no parameter {${name}}`, known.length > 0 ? suggestName(name, known) : 'Add it to the route.');
}

function inLowerCase<Value>(headers: Record<string, Value>): Record<string, Value> {
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
}
