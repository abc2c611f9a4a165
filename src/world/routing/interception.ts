import { join } from 'node:path';
import { cacheFolder } from '../../system/cache-folder.js';
import type { WorldHost } from '../world-host.js';
import { Authority } from './authority.js';
import type { HeldKey } from './held-keys.js';
import { type ModelGate, RoutingProxy } from './proxy.js';
import type { Redirection } from './redirect.js';
import { clonedServices, type Rules } from './rules.js';
import { trustFiles, userRoots } from './trust.js';
import { UserProxy } from './user-proxy.js';

export interface InterceptionOptions {
  host: WorldHost;
  rules: Rules;
  /** proofloop's own environment, which names the user's proxy, roots and cache folder. */
  parentEnv: NodeJS.ProcessEnv;
  /** A private folder that the subject is not shown. The caller removes it. */
  folder: string;
  heldKeys?: readonly HeldKey[];
  models?: ModelGate;
}

/** A proxy that listens nowhere yet, and what its clients must trust. */
export interface Interception {
  proxy: RoutingProxy;
  authority: Authority;
  /** It lacks only the port, which depends on where the proxy comes to listen. */
  redirection: Omit<Redirection, 'proxyPort'>;
  /** The CA variables, each with its file. */
  trust: Record<string, string>;
}

export async function createInterception(options: InterceptionOptions): Promise<Interception> {
  const { host, rules, parentEnv, folder, heldKeys = [], models } = options;
  const userProxy = new UserProxy(parentEnv);
  const decryptedHosts = [
    ...clonedServices(rules).flatMap(({ hosts }) => hosts),
    ...heldKeys.map((key) => key.host),
    ...(models?.hosts ?? []),
  ];
  const loadFrom = async (cache: string): Promise<Pick<Interception, 'authority' | 'trust'>> => {
    const authority = await Authority.load(decryptedHosts, join(cache, 'certificates'));
    return { authority, trust: trustFiles(authority, parentEnv) };
  };
  // Without a cache that we can write and call our own, this run gets an authority for itself.
  const { authority, trust } = await loadFrom(cacheFolder(parentEnv)).catch(() => loadFrom(folder));
  const proxy = new RoutingProxy({
    host,
    rules,
    authority,
    userProxy,
    roots: () => userRoots(parentEnv),
    heldKeys,
    models,
  });
  const serviceHosts = rules.services.flatMap(({ hosts }) => hosts);
  return { proxy, authority, trust, redirection: { serviceHosts, decryptedHosts, certificate: authority.certificate } };
}
