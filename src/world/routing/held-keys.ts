import type { IncomingMessage } from 'node:http';
import { type Forwarded, forwardedTo } from './outbound.js';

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
  const keyedPath = path.replace(/([?&]key=)([^&]*)/, (whole, name, value) =>
    value === placeholder ? name + encodeURIComponent(secret) : whole,
  );
  const forwarded = forwardedTo(new URL(origin), keyedPath, request.headers);
  for (const [name, value] of Object.entries(request.headers)) {
    if (KEY_HEADER.test(name)) forwarded.headers[name] = String(value).replace(placeholder, () => secret);
  }
  return forwarded;
}
