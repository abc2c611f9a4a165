import { isThisMachine } from '../../world/hosts.js';
import { type Data, locate } from '../data.js';
import { refuse } from '../problems.js';
import { readHost, readStubName, stemOf } from './names.js';
import { STUB_VERSION, type StubFile, type WrittenReply, type WrittenRoute } from './schema.js';
import { foreignKindOf } from './source.js';

/** What an OpenAPI file or a HAR says of a service. */
export interface Conversion {
  /** Also those on this machine. */
  hosts: string[];
  basePath: string;
  routes: WrittenRoute[];
  /** What could not be carried over. */
  notes: string[];
  /** A recording's hosts that were left out, each with its number of calls. */
  otherHosts?: string[];
}

export interface Choices {
  name?: string;
  host?: string;
  /** The variable from which the agent takes the service's address. */
  urlVariable?: string;
}

export interface ConvertedStub extends Pick<Conversion, 'notes' | 'otherHosts'> {
  stub: StubFile & { name: string };
}

export async function convertToStub(source: Data, choices: Choices): Promise<ConvertedStub> {
  const { host, urlVariable } = choices;
  const at = { file: source.file };
  const { basePath, routes, notes, otherHosts, hosts: found } = await convert(source, host);
  if (host && otherHosts?.length && !found.includes(host)) {
    refuse(`the recording has no calls to ${host}`, `Name one of: ${[...found, ...otherHosts].join(', ')}.`, at);
  }
  const hosts = (host ? [host] : found).filter((name) => !isThisMachine(name.replace(/^\[|\]$/g, '')) && name !== '*');
  if (hosts.length === 0 && !urlVariable) {
    refuse(
      'this names no host other than this machine, and calls to this machine are never routed',
      'Run `proofloop stub from` with --host <name>, or with --url-variable <the variable that gives the agent its address>.',
      at,
    );
  }
  const stub = {
    version: STUB_VERSION,
    name: readStubName(choices.name ?? stemOf(source.file)),
    hosts: hosts.length > 0 ? hosts.map(readHost) : undefined,
    baseUrlVariables: urlVariable ? { [urlVariable]: basePath } : undefined,
    routes: routes.map((route) => withLiterals(route)),
  };
  const isLocalToo = !urlVariable && !host && hosts.length < found.length;
  const local = 'A server on this machine is not routed. If the agent uses it, add baseUrlVariables to the stub.';
  return {
    stub: JSON.parse(JSON.stringify(stub, withinExactRange)),
    notes: isLocalToo ? [local, ...notes] : notes,
    otherHosts,
  };
}

/** For a file that is listed under `stubs` as it is. */
export async function asStubData(source: Data): Promise<Data> {
  const { stub, otherHosts = [] } = await convertToStub(source, {});
  if (otherHosts.length > 0) {
    const remedy = `Make a stub for each host that you need: proofloop stub from ${source.file} --host <name>`;
    refuse(`this recording has calls to ${[stub.hosts, ...otherHosts].join(', ')}`, remedy, locate(source, []));
  }
  return { value: stub, file: source.file, lineOf: () => 1 };
}

async function convert(source: Data, host: string | undefined): Promise<Conversion> {
  const kind = foreignKindOf(source);
  if (kind === 'openapi') return (await import('./openapi.js')).convertOpenApi(source);
  if (kind === 'har') return (await import('./har.js')).convertHar(source, host);
  const remedy = 'Name a file that has "openapi", "swagger" or "log" at its top.';
  return refuse('this is neither an OpenAPI file nor a HAR', remedy, locate(source, []));
}

/** Double braces in another tool's file are that service's own text. */
function withLiterals<Entry extends Omit<WrittenRoute, 'route'> & WrittenReply>(entry: Entry): Entry {
  const { headers, body, sequence, responses } = entry;
  const literal = JSON.stringify([headers, body]).includes('{{') || undefined;
  return { ...entry, literal, sequence: sequence?.map(withLiterals), responses: responses?.map(withLiterals) };
}

/** Examples often hold the largest int64, which has been rounded by now and which a stub may not have. */
function withinExactRange(_: string, value: unknown): unknown {
  if (typeof value !== 'number') return value;
  return Math.max(Math.min(value, Number.MAX_SAFE_INTEGER), Number.MIN_SAFE_INTEGER);
}
