import { BlockList, isIP } from 'node:net';
import { InputError } from '../../model/errors.js';
import { isThisMachine } from '../hosts.js';
import { type Destination, parseDestination } from './rules.js';

export type Scheme = 'http' | 'https';

const DEFAULT_PORTS: Record<string, number> = {
  'http:': 80,
  'https:': 443,
  'socks:': 1080,
  'socks5:': 1080,
  'socks5h:': 1080,
};

export interface ProxyAddress extends Destination {
  protocol: 'http' | 'https' | 'socks5';
  username: string;
  password: string;
}

/** The proxies that the user's environment names, which passed connections still go through. */
export class UserProxy {
  private readonly proxies: Record<Scheme, ProxyAddress | undefined>;
  private readonly exemptions: string[];

  constructor(env: NodeJS.ProcessEnv) {
    this.proxies = { http: readProxy(env, 'http_proxy'), https: readProxy(env, 'https_proxy') };
    this.exemptions = (env.no_proxy || env.NO_PROXY || '').toLowerCase().split(/[\s,]+/);
  }

  addressFor(destination: Destination, scheme: Scheme): ProxyAddress | undefined {
    const isExempt = isThisMachine(destination.host) || this.exemptions.some((entry) => exempts(entry, destination));
    return isExempt ? undefined : this.proxies[scheme];
  }

  isAt({ host, port }: Destination): boolean {
    return Object.values(this.proxies).some((proxy) => proxy?.host === host && proxy.port === port);
  }
}

function readProxy(env: NodeJS.ProcessEnv, variable: string): ProxyAddress | undefined {
  const name = [variable, variable.toUpperCase(), 'all_proxy', 'ALL_PROXY'].find((candidate) => env[candidate]?.trim());
  if (!name) return undefined;
  const value = (env[name] as string).trim();
  const text = value.includes('://') ? value : `http://${value}`;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  const defaultPort = url && DEFAULT_PORTS[url.protocol];
  const destination = url && defaultPort && parseDestination(url.host, defaultPort);
  if (!destination) {
    // The value may hold a password, so it is not repeated.
    throw new InputError({
      place: name,
      cause: 'this is not the address of an HTTP, HTTPS or SOCKS5 proxy',
      remedy: 'Write it as http://user:password@host:port, with any special character in the password percent-encoded.',
    });
  }
  return {
    ...destination,
    protocol: url.protocol.startsWith('socks') ? 'socks5' : (url.protocol.slice(0, -1) as Scheme),
    username: percentDecode(url.username),
    password: percentDecode(url.password),
  };
}

/** Unlike `decodeURIComponent`, it leaves a lone `%` as it is. */
function percentDecode(text: string): string {
  return new URLSearchParams(`_=${text.replace(/[+&]/g, encodeURIComponent)}`).get('_') ?? '';
}

/** An entry of NO_PROXY is `*`, a range of addresses, or a domain with its subdomains and perhaps a port. */
function exempts(entry: string, { host, port }: Destination): boolean {
  if (entry === '*') return true;
  const [network = '', bits] = entry.split('/');
  if (isIP(network)) return isIP(host) === isIP(network) && isInRange(host, network, bits);
  const exempt = parseDestination(entry.replace(/^\*?\./, ''), port);
  return exempt?.port === port && (host === exempt.host || host.endsWith(`.${exempt.host}`));
}

function isInRange(address: string, network: string, bits: string | undefined): boolean {
  const family = isIP(network) === 4 ? 'ipv4' : 'ipv6';
  const width = family === 'ipv4' ? 32 : 128;
  const prefix = /^\d+$/.test(bits ?? '') ? Math.min(Number(bits), width) : width;
  const range = new BlockList();
  range.addSubnet(network, prefix, family);
  return range.check(address, family);
}
