import type { Command } from 'commander';
import { readCost, readTokenCount } from '../formats/limits.js';
import { InputError } from '../model/errors.js';
import type { Limits } from '../model/model-calls.js';

export interface LimitFlags {
  maxCost?: string;
  maxTokens?: string;
}

/** For every command that runs trials. */
export function addLimitFlags(command: Command): Command {
  return command
    .option('--max-cost <dollars>', 'stop once model calls have cost this much')
    .option('--max-tokens <count>', 'stop once model calls have taken this many tokens');
}

export function limitsFrom({ maxCost, maxTokens }: LimitFlags): Limits {
  return {
    maxCost: readFlag('--max-cost', maxCost, readCost),
    maxTokens: readFlag('--max-tokens', maxTokens, readTokenCount),
  };
}

function readFlag(place: string, text: string | undefined, read: (text: string) => number): number | undefined {
  try {
    return text === undefined ? undefined : read(text);
  } catch (error) {
    throw error instanceof InputError ? error.at({ place }) : error;
  }
}
