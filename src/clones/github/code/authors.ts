import * as z from 'zod';
import { isoSeconds } from '../../../world/clock.js';
import type { Signature } from '../../git/objects.js';
import { callerOf, findUser } from '../accounts/accounts.js';
import { sameName } from '../api/fields.js';
import { timestamp } from '../api/inputs.js';
import type { Acting, Db } from '../context.js';

const NO_REPLY_ADDRESS = /^(?:\d+\+)?(.+)@users\.noreply\.github\.com$/i;

export interface Identity {
  name?: string;
  email?: string;
  /** ISO 8601. Its zone is kept, since it is part of the SHA. */
  date?: string;
}

/** An `author`, `committer` or `tagger` in a request. */
export function identity(): z.ZodOptional<z.ZodType<Identity>> {
  const time = timestamp();
  const date = z.string().refine((value) => time.safeParse(value).success, 'Expected an ISO 8601 time');
  return z.object({ name: z.string().min(1), email: z.string(), date: date.optional() }).optional();
}

/** By default the caller's, now. */
export function signatureOf(acting: Acting, { name, email, date }: Identity = {}, login = callerOf(acting)): Signature {
  const user = findUser(acting.db, login);
  return {
    name: name ?? user?.name ?? login,
    email: email ?? user?.email ?? `${user?.id}+${login}@users.noreply.github.com`,
    seconds: date ? Math.floor(acting.clock.resolve(date) / 1000) : acting.clock.seconds(),
    zone:
      /T.*([+-]\d{2}):?(\d{2})$/
        .exec(date ?? '')
        ?.slice(1)
        .join('') ?? '+0000',
  };
}

/** GitHub is the committer of the merges that it makes. */
export function serviceSignature(seconds: number): Signature {
  return { name: 'GitHub', email: 'noreply@github.com', seconds, zone: '+0000' };
}

/** GitHub tells whose a commit is by its email address. */
export function loginBehind(db: Db, { email }: Signature): string | undefined {
  const login = NO_REPLY_ADDRESS.exec(email)?.[1];
  if (login) return findUser(db, login)?.login;
  return db.users.all().find((user) => user.email !== null && sameName(user.email, email))?.login;
}

export function dateOf({ seconds }: Signature): string {
  return isoSeconds(seconds * 1000);
}
