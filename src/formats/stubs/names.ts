import { basename } from 'node:path';
import { isView } from '../../checks/trial/collection-view.js';
import { isThisMachine } from '../../world/hosts.js';
import { refuse } from '../problems.js';
import { canonicalName, refuseValue } from '../values.js';

/** The longest name of a tool that every model provider takes. */
export const LONGEST_ROUTE_NAME = 64;

/** Words that settings or expressions give a meaning of their own. */
const TAKEN_NAMES = /^(none|calls|steps|events|changes|answer|usage|turns|true|false|null|in|list|map|type|package)$/;

export function readStubName(typed: string): string {
  const name = canonicalName(typed);
  if (!/^[a-z][a-z0-9-]{0,62}$/.test(name)) {
    refuseValue(typed, 'a name for a stub', 'Give it a name of letters, digits and hyphens, such as billing.');
  }
  if (TAKEN_NAMES.test(name) || isView(name)) {
    refuse(`"${name}" already has a meaning in scenarios`, `Give the stub another name, such as ${name}-api.`);
  }
  return name;
}

export function stemOf(path: string): string {
  return basename(path).replace(/\..*/, '');
}

/** `listOpenTickets` and `GET /open-tickets` become `list_open_tickets` and `get_open_tickets`. */
export function snakeCase(text: string): string {
  const apart = text.replace(/([a-z\d])([A-Z])/g, '$1_$2').toLowerCase();
  return apart.replace(/[^a-z\d]+/g, '_').replace(/^_|_$/g, '');
}

/** Adds a name to `taken`, with a number if it is there already. */
export function claimName(wanted: string, taken: Set<string>): string {
  let name = wanted.slice(0, LONGEST_ROUTE_NAME);
  for (let number = 2; taken.has(name); number++) {
    name = `${wanted.slice(0, LONGEST_ROUTE_NAME - `_${number}`.length)}_${number}`;
  }
  taken.add(name);
  return name;
}

/** Routing goes by the name alone, so a scheme or a port makes no difference. */
export function readHost(typed: string): string {
  const text = typed.trim();
  const address = /^https?:\/\//i.test(text) ? text : `http://${text}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  const host = url?.hostname.replace(/^\[|\]$|\.+$/g, '') ?? '';
  if (isThisMachine(host) || isThisMachine(text)) {
    refuse(
      `calls to ${text} stay on this machine and are never routed, so the agent would reach the real service`,
      'In place of the host, name the variable that gives the agent this address, as in baseUrlVariables: [BILLING_URL].',
    );
  }
  if (!url || url.username || !/^(\*\.)?[a-z0-9_-]+(\.[a-z0-9_-]+)*$/.test(host)) {
    refuseValue(typed, 'a host', 'Write a name such as billing.internal or *.billing.example.com.');
  }
  if (url.pathname !== '/' || url.search) refuse(`the host "${text}" has a path`, 'Put the path in each route.');
  return host;
}

/** Two routes with the same shape answer the same requests. */
export function shapeOf(route: string): string {
  return route.replace(/\{\w+(\+?)\}/g, '{$1}');
}
