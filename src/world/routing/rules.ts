import type { Connection } from '../../model/evidence.js';
import type { NetworkSpec } from '../../model/plan.js';
import type { ServiceIdentity } from '../define-clone.js';
import { isAmong, isThisMachine } from '../hosts.js';

export interface Destination {
  host: string;
  port: number;
}

export interface Rules {
  /** The names of the world's clones. */
  clones: readonly string[];
  /** Every known service, with or without a clone in this world. */
  services: readonly ServiceIdentity[];
  egress: NetworkSpec['egress'];
  /** The subject has a network of its own, so this machine's other ports are not for it. */
  confined: boolean;
}

export type Route =
  | { kind: 'clone'; clone: string }
  /** `connection` is missing for this machine's own ports, which are not worth listing. */
  | { kind: 'pass'; connection?: Connection }
  | { kind: 'stop'; connection: Connection; reason: string };

/** Reads `host:port`, giving the host in the one spelling that the rules see. */
export function parseDestination(authority: string, defaultPort: number): Destination | undefined {
  // Any scheme hides its own default port, so the port is read from the text.
  const port = Number(/:(\d+)$/.exec(authority)?.[1] ?? defaultPort);
  if (!URL.canParse(`http://${authority}`)) return undefined;
  const host = new URL(`http://${authority}`).hostname.replace(/^\[|\]$|\.+$/g, '');
  return host && port ? { host, port } : undefined;
}

export function formatDestination({ host, port }: Destination): string {
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}

export function clonedServices({ clones, services }: Pick<Rules, 'clones' | 'services'>): ServiceIdentity[] {
  return services.filter((service) => clones.includes(service.name));
}

export function routeFor({ host, port }: Destination, rules: Rules): Route {
  if (isThisMachine(host)) {
    if (!rules.confined) return { kind: 'pass' };
    const reason = `proofloop's sandbox keeps the agent from port ${port} of this machine`;
    return { kind: 'stop', connection: { host, port, outcome: 'forbidden' }, reason };
  }
  const clone = clonedServices(rules).find((service) => isAmong(service.hosts, host));
  if (clone) return { kind: 'clone', clone: clone.name };

  const service = rules.services.find(
    ({ hosts, sharedHosts = [] }) => isAmong(hosts, host) && !isAmong(sharedHosts, host),
  )?.name;
  if (service) {
    const reason = `proofloop refused ${host}: the scenario does not list the ${service} clone`;
    return { kind: 'stop', connection: { host, port, outcome: 'refused', service }, reason };
  }
  if (rules.egress === 'all' || isAmong(rules.egress, host)) {
    return { kind: 'pass', connection: { host, port, outcome: 'passed' } };
  }
  const reason = `proofloop forbade ${host}: it is not among the hosts that egress allows`;
  return { kind: 'stop', connection: { host, port, outcome: 'forbidden' }, reason };
}
