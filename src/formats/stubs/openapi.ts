import { messageOf } from '../../model/errors.js';
import { isObject } from '../../model/json.js';
import { PARAMETER_TYPES, type StubParameter } from '../../model/stub.js';
import { headOf } from '../../model/text.js';
import { type Data, locate } from '../data.js';
import { refuse } from '../problems.js';
import type { Conversion } from './convert.js';
import { claimName, shapeOf, snakeCase } from './names.js';
import { type Part, partOf, preferredMedia, resolved, successOf } from './openapi-responses.js';
import { METHODS, readRoute } from './routes.js';
import type { WrittenRoute } from './schema.js';

const LONGEST_SUMMARY = 200;
/** Stands for a server that is given only by its path. */
const NO_ORIGIN = 'http://localhost';

export function convertOpenApi(data: Data): Conversion {
  const spec = partOf(data.value);
  const key = 'openapi' in spec ? 'openapi' : 'swagger';
  if (!(key === 'openapi' ? /^3(\.|$)/ : /^2(\.0)?$/).test(String(spec[key]))) {
    refuse(`version ${spec[key]} is not one that proofloop reads`, 'Use OpenAPI 3 or Swagger 2.', locate(data, [key]));
  }
  const servers = serversOf(spec) ?? swaggerServerOf(spec);
  const basePath = basePathOf(servers);
  const hosts = new Set(hostsOf(servers));
  const routes = new Map<string, WrittenRoute>();
  const names = new Set<string>();
  const notes: string[] = [];
  const attempt = (place: string[], outcome: string, work: () => void): void => {
    try {
      work();
    } catch (error) {
      const cause = messageOf(error).split('\n')[0];
      notes.push(`${data.file}:${data.lineOf(['paths', ...place])}: ${place.join(' ')} ${outcome}: ${cause}`);
    }
  };
  const addRoute = (path: string, item: Part, method: string): void => {
    const operation = partOf(item[method]);
    const own = serversOf(operation) ?? serversOf(item) ?? servers;
    const route = readRoute(`${method} ${basePathOf(own)}${path.replace(/\{([^{}]+)\}/g, plainParameter)}`);
    if (routes.has(shapeOf(route))) throw new Error('an earlier path answers the same requests');
    for (const host of hostsOf(own)) hosts.add(host);
    const described = describeRoute(route, operation, names);
    routes.set(shapeOf(route), { ...described, responses: [] });
    attempt([path, method], 'has no answer', () => {
      const parameters = parametersOf(item, operation, spec);
      routes.set(shapeOf(route), { ...described, parameters, ...successOf(operation, spec) });
    });
  };
  for (const [path, written] of Object.entries(partOf(spec.paths)).filter(([path]) => !path.startsWith('x-'))) {
    attempt([path], 'is left out', () => {
      const item = resolved(written, spec);
      for (const method of Object.keys(item).filter((word) => METHODS.includes(word.toUpperCase()))) {
        attempt([path, method], 'is left out', () => addRoute(path, item, method));
      }
    });
  }
  if (routes.size === 0) {
    const remedy = [...notes.slice(0, 1), 'List them under "paths", in this one file.'].join('\n');
    refuse('this describes no operations', remedy, locate(data, ['paths']));
  }
  return { hosts: [...hosts], basePath, routes: [...routes.values()], notes };
}

function serversOf({ servers }: Part): URL[] | undefined {
  const addresses = (Array.isArray(servers) ? servers : [])
    .map(partOf)
    .map(({ url, variables }) =>
      String(url).replace(/\{([^{}]+)\}/g, (_, name: string) => String(partOf(partOf(variables)[name]).default ?? '*')),
    );
  const urls = addresses.filter((url) => URL.canParse(url, NO_ORIGIN)).map((url) => new URL(url, NO_ORIGIN));
  return urls.length > 0 ? urls : undefined;
}

function swaggerServerOf({ host = 'localhost', basePath = '' }: Part): URL[] {
  return serversOf({ servers: [{ url: `http://${host}${basePath}` }] }) ?? [];
}

function basePathOf([first]: URL[]): string {
  return first?.pathname.replace(/\/+$/, '') ?? '';
}

/** A server with another base path is listed too. Its calls are then gaps, which is better than real ones. */
function hostsOf(servers: URL[]): string[] {
  return servers.map(({ hostname }) => hostname.replace(/^.*\*[^.]*/, '*'));
}

function plainParameter(_: string, name: string): string {
  const spans = name.endsWith('+') ? '+' : '';
  return `{${name.replace(/\+$/, '').replace(/\W/g, '_').replace(/^\d/, '_$&')}${spans}}`;
}

function describeRoute(route: string, { operationId, summary, description }: Part, names: Set<string>): WrittenRoute {
  const id = snakeCase(String(operationId ?? ''));
  const name = claimName(/^[a-z]/.test(id) ? id : snakeCase(route), names);
  return { route, name, summary: firstLineOf(summary) ?? firstLineOf(description) };
}

function firstLineOf(text: unknown): string | undefined {
  return (typeof text === 'string' && headOf(text.trim().split('\n')[0] ?? '', LONGEST_SUMMARY)) || undefined;
}

function parametersOf(item: Part, operation: Part, spec: Part): WrittenRoute['parameters'] {
  const listed = [item.parameters ?? [], operation.parameters ?? []].flat().map((entry) => resolved(entry, spec));
  const content = partOf(resolved(operation.requestBody, spec).content);
  const inBody = listed.find((parameter) => parameter.in === 'body') ?? content[preferredMedia(content) ?? ''];
  const named = listed
    .filter((parameter) => parameter.in === 'query' || parameter.in === 'formData')
    .map((parameter): [string, unknown] => [String(parameter.name), { ...parameter, ...partOf(parameter.schema) }]);
  const all = [...named, ...propertiesOf(partOf(inBody).schema, spec, new Set())];
  const described = all.map(([name, schema]) => {
    const parameter = describeParameter(resolved(schema, spec));
    return [name, parameter.description ? parameter : (parameter.type ?? {})];
  });
  return all.length > 0 ? Object.fromEntries(described) : undefined;
}

function propertiesOf(written: unknown, spec: Part, seen: Set<Part>): [string, unknown][] {
  const schema = resolved(written, spec);
  if (seen.has(schema)) return [];
  seen.add(schema);
  const parts = [schema.allOf, schema.oneOf, schema.anyOf].flat().filter(isObject);
  return [...parts.flatMap((part) => propertiesOf(part, spec, seen)), ...Object.entries(partOf(schema.properties))];
}

function describeParameter({ type, description }: Part): StubParameter {
  return {
    type: PARAMETER_TYPES.find((known) => [type].flat().includes(known)),
    description: firstLineOf(description),
  };
}
