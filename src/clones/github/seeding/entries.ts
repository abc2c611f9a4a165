import * as z from 'zod';
import { InputError } from '../../../model/errors.js';
import { Clock, isoSeconds } from '../../../world/clock.js';
import { DEFAULT_LOGIN } from '../accounts/accounts.js';
import type { Acting, State } from '../context.js';

export type SeedTime = string | number;

/** Someone in Seed State: a login, or a user as the API shows one. */
export type Person = string | { login: string };

export function person(): z.ZodType<Person> {
  return z.union([z.string(), z.looseObject({ login: z.string() })]);
}

export function loginOf(someone: Person): string {
  return (typeof someone === 'string' ? someone : someone.login).replace(/^@/, '');
}

/** An entry that may also be written as just the text of one field. */
export function orJust<Entry>(field: string, schema: z.ZodType<Entry>): z.ZodType<Entry> {
  return z.preprocess((entry) => (typeof entry === 'string' ? { [field]: entry } : entry), schema);
}

export function chosenId(): z.ZodOptional<z.ZodNumber> {
  return z.number().int().positive().optional();
}

export function badEntry(cause: string, remedy: string): InputError {
  return new InputError({ cause, remedy });
}

export function timeOf({ clock }: State, time: SeedTime | null | undefined): string | undefined {
  return time === undefined || time === null ? undefined : isoSeconds(clock.resolve(time));
}

/** Keeps generated ids clear of one that a seed chose for a new record, and refuses it if a record has it already. */
export function claimId(state: State, sequence: string, id: number | undefined, holder: (id: number) => unknown): void {
  if (id === undefined) return;
  if (holder(id)) throw badEntry(`another record has the id ${id}`, 'Choose another id, or leave it out.');
  state.ids.reserve(sequence, id);
}

/** Lets a seeder call the domain functions as someone, at some time. It sends no webhooks. */
export function actingAs({ db, ids, clock }: State, login = DEFAULT_LOGIN, time?: string): Acting {
  return {
    db,
    ids,
    clock: time === undefined ? clock : new Clock(Date.parse(time)),
    actor: { login },
    request: { origin: 'https://api.github.com' },
    deliver: () => {},
  };
}

export function earliest(...times: [string, ...string[]]): string {
  return times.sort()[0];
}

export function latest(...times: [string, ...string[]]): string {
  return times.sort().at(-1) as string;
}
