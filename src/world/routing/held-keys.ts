import type { IncomingMessage, OutgoingHttpHeaders } from 'node:http';
import type { Forwarded } from './outbound.js';
import { type Destination, parseDestination } from './rules.js';
import type { Scheme } from './user-proxy.js';

/** The secret goes only where a key belongs, since a server may repeat any other part of a request in its answer. */
const KEY_HEADER = /^authorization$|api-key$/;

/** A secret that the subject uses without having it: it sends the placeholder, and the proxy swaps the secret in. */
export interface HeldKey {
  /** The only host for which it is swapped in. */
  host: string;
  placeholder: string;
  secret: string;
  /** Where that host's requests really go. The subject has no say in it. */
  origin: string;
}

export function withHeldKey(
  { placeholder, secret, origin }: HeldKey,
  path: string,
  request: IncomingMessage,
): Forwarded {
  const url = new URL(origin);
  const scheme = url.protocol.slice(0, -1) as Scheme;
  const headers = { ...request.headers, host: url.host } as OutgoingHttpHeaders;
  for (const [name, value] of Object.entries(request.headers)) {
    if (KEY_HEADER.test(name)) headers[name] = String(value).replace(placeholder, () => secret);
  }
  return {
    scheme,
    destination: parseDestination(url.host, scheme === 'https' ? 443 : 80) as Destination,
    path: path.replace(/([?&]key=)([^&]*)/, (whole, name, value) =>
      value === placeholder ? name + encodeURIComponent(secret) : whole,
    ),
    headers,
  };
}
