import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import * as z from 'zod';

export const RESOURCES = join(dirname(createRequire(import.meta.url).resolve('stripe')), 'resources');

const PAGING = { ending_before: 'string', limit: 'number', starting_after: 'string' };
const TOKEN = /(namespace|interface|type) (\w+)([^{;]*)[{;]|(?<=^\s*)(\w+)\??:((?:[^;{}()]|\{[^{}]*\})*);|[{}]/gm;

/** The interfaces (as fields) and aliases (as text) of generated declaration files, by their dotted names. */
export function readDeclarations(...files) {
  const declared = new Map();
  const open = [];
  const text = files.map((file) => readFileSync(file, 'utf8')).join('\n');
  for (const [token, kind, name, rest, field, type] of text.replace(/\/\*\*[\s\S]*?\*\//g, '').matchAll(TOKEN)) {
    const scope = open.flatMap((entry) => (entry.name && entry.name !== 'Stripe' ? [entry.name] : []));
    if (token === '}') open.pop();
    else if (field && open.at(-1)?.fields) open.at(-1).fields[field] = type;
    else if (kind === 'type' && token.endsWith(';')) declared.set([...scope, name].join('.'), rest);
    else if (kind === 'interface') {
      const fields = rest.includes('PaginationParams') ? { ...PAGING } : {};
      declared.set([...scope, name].join('.'), fields);
      open.push({ fields });
    } else if (!field) open.push({ name });
  }
  return declared;
}

/** `checkout.sessions.create` is the method `create` in `Checkout/Sessions`. */
export function sdkMethodOf(operation) {
  const parts = operation.name.split('.');
  const method = parts.pop();
  return { method, file: parts.map((part) => part[0].toUpperCase() + part.slice(1)).join('/') };
}

/** The dotted name of the interface that a method takes as its parameters. */
export function parametersOf(declared, file, method) {
  const signature = new RegExp(`^\\s*${method}\\([^)]*?params\\??: (?:\\w+\\.)*(\\w+)`, 'm');
  const [, name] = signature.exec(readFileSync(file, 'utf8')) ?? [];
  return [...declared.keys()].find((key) => key === name || key.endsWith(`.${name}`));
}

/** What the SDK lets a caller send and an operation would refuse: dotted parameters, and `parameter=value`. */
export function refusedParameters(operation, declared, name) {
  const schema = z.toJSONSchema(operation.input(), { io: 'input', unrepresentable: 'any' });
  return compare(declared, name, [schema], '');
}

function compare(declared, name, schemas, prefix) {
  const options = schemas.flatMap(alternatives);
  const fields = declared.get(name);
  if (typeof fields === 'string') return refusedValues(fields, options, prefix);
  return Object.entries(fields).flatMap(([field, type]) => {
    const accepted = options.flatMap((option) => option.properties?.[field] ?? []);
    if (accepted.length === 0) return [prefix + field];
    const nested = (type.match(/\b[A-Z][\w.]*/g) ?? []).flatMap((reference) => resolve(declared, name, reference));
    return [
      ...refusedValues(type, accepted.flatMap(alternatives), `${prefix}${field}.`),
      ...nested.flatMap((inner) => compare(declared, inner, accepted, `${prefix}${field}.`)),
    ];
  });
}

function refusedValues(type, options, prefix) {
  const takesAnyText = options.some(
    (option) => [option.type].flat().includes('string') && !option.enum && !option.const,
  );
  const allowed = options.flatMap((option) => option.enum ?? [option.const]);
  const values = [...type.matchAll(/'([^']+)'/g)].map(([, value]) => value);
  return takesAnyText
    ? []
    : values.filter((value) => !allowed.includes(value)).map((value) => `${prefix.slice(0, -1)}=${value}`);
}

function alternatives(schema) {
  return (schema.anyOf ?? (schema.items ? [schema.items] : undefined))?.flatMap(alternatives) ?? [schema];
}

function resolve(declared, from, reference) {
  const scope = from.split('.');
  while (scope.pop() !== undefined) {
    const name = [...scope, reference].join('.');
    if (declared.has(name)) return [name];
  }
  return [];
}
