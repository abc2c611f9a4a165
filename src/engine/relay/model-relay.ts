import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { messageOf } from '../../model/errors.js';
import type { Environment } from '../../system/process/run-process.js';
import { type Forwarded, forwardedTo } from '../../world/routing/outbound.js';
import type { ModelGate } from '../../world/routing/proxy.js';
import { parseDestination, type Rules, routeFor } from '../../world/routing/rules.js';
import { peek, splice, TLS_HANDSHAKE } from '../../world/routing/sockets.js';
import { KEEP_ALIVE_MS, type WorldHost } from '../../world/world-host.js';
import type { AgentCalls } from './agent-calls.js';
import {
  type BaseUrl,
  baseUrlOf,
  dummyKeys,
  modelVariablesIn,
  pathAt,
  replayEnvironment,
  surelyUses,
  variablesAt,
} from './base-urls.js';
import { MODEL_APIS, type ModelApi } from './model-apis.js';
import { Upstream } from './upstream.js';
import { ModelRequest } from './wire/request.js';

const ASKS_FOR_WEBSOCKET = /^upgrade: *websocket/im;
const WEBSOCKET = {
  code: 'model-websocket',
  cause: "the agent opened a WebSocket to its model's API, which the relay could not carry",
  remedy: 'Use --model-calls off.',
};

export interface RelaySetting {
  /** The hosts that are known to be model APIs. */
  knownHosts: readonly string[];
  /** The proxy decrypts those hosts and hands them to the relay. */
  decrypts: boolean;
  /** Every provider that has only a key gets a base URL, and not just those that the key shows to be meant. */
  addsBaseUrls: boolean;
  /** In a replay, the names of the model variables that the recording had. */
  replayed?: readonly string[];
  /** The variables of the `.env` files that the agent may load by itself. */
  dotenv: Environment;
}

/** How one environment's model calls go through the relay. */
export interface Course {
  /** What must change in the environment. */
  variables: Environment;
  /** Leads the relay's ports to this environment's providers. Call it before each start of a process. */
  set(): void;
}

/** One provider's port. It is a bare origin, since some clients drop the path of a base URL. */
interface Door {
  api: ModelApi;
  origin: string;
  /** Where it leads. Nowhere, until an agent is pointed at it. */
  base?: BaseUrl;
}

/** Stands between a stage's agents and their models. It serves one trial after another. */
export class ModelRelay implements ModelGate {
  readonly hosts: readonly string[];
  readonly knownHosts: readonly string[];
  readonly isOffline: boolean;
  private readonly doors: Door[] = [];
  private readonly doorOf = new WeakMap<Socket, Door>();
  private readonly sockets = new Set<Socket>();
  private readonly pending = new Map<AbortController, Promise<void>>();
  private server: Server | undefined;
  private upstream: Upstream | undefined;
  private trial: AgentCalls | undefined;
  private readonly variableNames = new Set<string>();

  /** `env` names the proxy and the roots by which providers are reached. */
  constructor(
    private readonly setting: RelaySetting,
    private readonly rules: Rules,
    private env: Environment,
  ) {
    this.knownHosts = setting.knownHosts;
    this.hosts = setting.decrypts ? setting.knownHosts : [];
    this.isOffline = setting.replayed !== undefined;
  }

  async listen(host: WorldHost): Promise<void> {
    for (const api of MODEL_APIS) {
      const door: Door = { api, origin: await host.listenBeside((socket) => void this.accept(door, socket)) };
      this.doors.push(door);
    }
  }

  /** `env` is the environment that an agent would otherwise have. */
  courseFor(env: Environment): Course {
    const { replayed, dotenv, addsBaseUrls } = this.setting;
    const variables: Environment = replayed ? dummyKeys(replayed) : {};
    const bases = this.doors.map(({ api, origin }) => {
      if (replayed) for (const name of api.urlVariables) variables[name] = undefined;
      const base = replayed ? baseUrlOf(api, replayEnvironment(api, replayed), {}) : baseUrlOf(api, env, dotenv);
      if (!base || (base.isUsual && !addsBaseUrls && !surelyUses(api, env, dotenv))) return undefined;
      // A host that the rules keep from the agent is left for the proxy to refuse.
      if (!replayed && !this.mayReach(base)) return undefined;
      Object.assign(variables, variablesAt(origin, base), loopbackExemption(env));
      return base;
    });
    for (const name of modelVariablesIn(env, dotenv)) this.variableNames.add(name);
    return {
      variables,
      set: () => {
        this.env = env;
        for (const [position, door] of this.doors.entries()) door.base = bases[position];
      },
    };
  }

  attach(trial: AgentCalls): void {
    this.trial = trial;
  }

  /** Ends the calls that are still open, and resolves when they are in the evidence. */
  async detach(): Promise<void> {
    const recorded = this.trial?.books.setting.scenario.deck?.variables;
    // A container gets its keys without asking us.
    if (recorded) for (const name of [...this.variableNames, ...modelVariablesIn(this.env)]) recorded.add(name);
    this.trial = undefined;
    for (const socket of this.sockets) socket.destroy();
    for (const call of this.pending.keys()) call.abort();
    await Promise.all(this.pending.values());
  }

  close(): void {
    this.upstream?.destroy();
  }

  /** Answers a request that the proxy has decrypted, or that came to a door with `base`. */
  serve(forwarded: Forwarded, request: IncomingMessage, response: ServerResponse, base?: BaseUrl): Promise<void> {
    const { trial } = this;
    const isWebSocket = request.headers.upgrade?.toLowerCase() === 'websocket';
    if (isWebSocket) trial?.books.spoil(WEBSOCKET);
    if (!trial || isWebSocket) return Promise.resolve(void response.destroy());
    const call = new AbortController();
    response.on('close', () => response.writableFinished || call.abort());
    const answered = bodyOf(request, call.signal)
      .then((body) => {
        if (!body) return;
        const { method = 'GET', headers } = request;
        const basePath = base?.url.pathname.replace(/\/+$/, '') ?? '';
        const path = forwarded.path.startsWith(`${basePath}/`) ? forwarded.path.slice(basePath.length) : forwarded.path;
        const asked = new ModelRequest(method, path, headers, body);
        // A reply has to be readable as it arrives, and every client takes one that is not compressed.
        const sent = { ...forwarded, method, body, headers: { ...forwarded.headers, 'accept-encoding': 'identity' } };
        const askedHost = base ? undefined : parseDestination(headers.host ?? '', 443)?.host;
        const upstream = (): Upstream => this.reachProviders();
        return trial.answer({ request: asked, sent, upstream, response, signal: call.signal, askedHost });
      })
      .catch((error) => {
        const cause = `the relay broke on a model call: ${messageOf(error)}`;
        trial.books.spoil({ code: 'relay-crash', cause, remedy: 'Run it again, or use --model-calls off.' });
        response.destroy();
      })
      .finally(() => this.pending.delete(call));
    this.pending.set(call, answered);
    return answered;
  }

  noteUnreachable(reason: string): void {
    this.trial?.noteUnreachable(reason);
  }

  private mayReach({ url }: BaseUrl): boolean {
    return routeFor(forwardedTo(url, '/', {}).destination, this.rules).kind === 'pass';
  }

  private reachProviders(): Upstream {
    this.upstream ??= new Upstream(this.env);
    return this.upstream;
  }

  private async accept(door: Door, socket: Socket): Promise<void> {
    const { trial } = this;
    const { base } = door;
    this.track(socket);
    if (!trial || !base) return void socket.destroy();
    const start = await peek(socket);
    if (start[0] !== TLS_HANDSHAKE && !ASKS_FOR_WEBSOCKET.test(start.toString('latin1').split('\r\n\r\n')[0] ?? '')) {
      this.doorOf.set(socket, door);
      this.httpServer().emit('connection', socket);
      socket.resume();
      return;
    }
    // Some clients make a WebSocket's address `wss:` whatever the base URL says, and we have no certificate for that.
    const canCarry = start[0] !== TLS_HANDSHAKE && this.hosts.length === 0;
    if (canCarry && (await this.carry(socket, base, trial).catch(() => false))) return;
    trial.books.spoil(WEBSOCKET);
    socket.destroy();
  }

  private async carry(socket: Socket, { url }: BaseUrl, trial: AgentCalls): Promise<true> {
    const forwarded = forwardedTo(url, '/', {});
    trial.noteUnreadable(forwarded.destination);
    const provider = await this.reachProviders().connect(forwarded);
    this.track(provider);
    const opening = (socket.read() as Buffer).toString('latin1');
    provider.write(opening.replace(/^host:.*$/im, `Host: ${url.host}`), 'latin1');
    splice(socket, provider);
    return true;
  }

  private track(socket: Socket): void {
    socket.on('error', () => socket.destroy()).once('close', () => this.sockets.delete(socket));
    this.sockets.add(socket);
  }

  private httpServer(): Server {
    this.server ??= createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
      const { api, base } = this.doorOf.get(request.socket) as Required<Door>;
      const forwarded = forwardedTo(base.url, pathAt(base, api, request.url ?? '/'), request.headers);
      void this.serve(forwarded, request, response, base);
    });
    return this.server;
  }
}

/** Nothing when the agent hangs up before it has sent all of it. */
function bodyOf(request: IncomingMessage, signal: AbortSignal): Promise<Buffer | undefined> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    request.on('data', (chunk: Buffer) => chunks.push(chunk)).on('end', () => resolve(Buffer.concat(chunks)));
    signal.addEventListener('abort', () => resolve(undefined));
  });
}

/** Python's clients would ask the user's proxy even for a loopback address. */
function loopbackExemption(env: Environment): Environment {
  if (!Object.keys(env).some((name) => /^(https?|all)_proxy$/i.test(name))) return {};
  const exempt = env.no_proxy || env.NO_PROXY;
  if (exempt === '*') return {};
  const list = exempt ? `${exempt},127.0.0.1` : '127.0.0.1';
  return { no_proxy: list, NO_PROXY: list };
}
