import { SessionUnavailable } from '../../engine/sessions/running-session.js';
import { EXIT_CODES } from '../exit-codes.js';
import { catalogue, tools } from './catalogue.js';
import { attach, diff, env, list, renew, reset, status, stop } from './manage.js';
import { seed, start } from './start.js';

const ACTIONS = { catalogue, start, status, list, tools, env, diff, seed, reset, renew, stop, attach };

export type ActionName = keyof typeof ACTIONS;

/** Runs a subcommand with the arguments that commander gives an action. */
export async function perform(name: ActionName, args: unknown[]): Promise<void> {
  try {
    await Reflect.apply(ACTIONS[name], undefined, args);
  } catch (error) {
    if (!(error instanceof SessionUnavailable)) throw error;
    console.error(error.message);
    process.exitCode = EXIT_CODES.inconclusive;
  }
}
