import { type CallContext, type CloneState, cloneParts, type Operation } from '../../world/define-clone.js';
import type { collections } from './collections.js';
import type { User } from './rows.js';

type Declared = typeof collections;

export interface Actor {
  user: User;
  /** A person's token reads public channels without joining them. A bot's does not. */
  readsAllPublic: boolean;
  /** Whether it may call the methods that take only user tokens, such as search. */
  hasUserMethods: boolean;
}

export type Context = CallContext<Declared, Actor>;
export type SlackOperation = Operation<Declared, Actor>;

/** What seeding and calls have in common. Only a call delivers events. */
export type State = CloneState<Declared> & Partial<Pick<Context, 'deliver'>>;
export type Database = State['db'];

export const { operation, seeder } = cloneParts<Declared, Actor>();

const READING_VERB =
  /\.(list|info|history|replies|members|test|conversations|identity|validate|search|get|lookup)([A-Z]\w*)?$/;
const READING_METHOD = /^(assistant\.)?search\.|\.[a-z]+(Info|Logs)$/;

/** Nearly every call is a POST, so only the method's name tells. One that does not plainly read is a write. */
export function isWritingMethod(name: string): boolean {
  return !READING_VERB.test(name) && !READING_METHOD.test(name);
}

/** Declares a Web API method. */
export function method<Input>(declaration: Omit<Operation<Declared, Actor, Input>, 'route'>): SlackOperation {
  const { name } = declaration;
  return operation({ route: [`POST /api/${name}`, `GET /api/${name}`], writes: isWritingMethod(name), ...declaration });
}
