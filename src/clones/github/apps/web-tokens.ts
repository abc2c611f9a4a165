import { isObject } from '../../../model/json.js';
import { Gap } from '../../../world/exchange.js';
import { refusal } from '../api/errors.js';
import type { App } from '../auth/collections.js';
import type { State } from '../context.js';

const WEB_TOKEN = /^eyJ[\w-]*\.([\w-]+)\.[\w-]+$/;

export function isWebToken(token: string): boolean {
  return WEB_TOKEN.test(token);
}

/** The app that issued a JSON Web Token. Its signature and times are not checked: the clone holds no keys. */
export function issuerOf({ db }: Pick<State, 'db'>, token: string): App {
  if (db.apps.all().length === 0) throw new Gap('signing in as a GitHub App when Seed State lists no "apps"');
  const issuer = String(claimsOf(token).iss);
  const app = db.apps.all().find(({ id, client_id }) => issuer === String(id) || issuer === client_id);
  if (!app) throw refusal(401, 'Integration not found');
  return app;
}

export function undecodable(): Error {
  return refusal(401, 'A JSON web token could not be decoded');
}

function claimsOf(token: string): Record<string, unknown> {
  let claims: unknown;
  try {
    claims = JSON.parse(Buffer.from(WEB_TOKEN.exec(token)?.[1] ?? '', 'base64url').toString());
  } catch {
    throw undecodable();
  }
  if (!isObject(claims)) throw undecodable();
  return claims;
}
