import type { Command } from 'commander';

export interface CommandEntry {
  name: string;
  alias?: string;
  summary: string;
  /** The module adds the command's arguments, flags, subcommands and action. It is loaded only when called. */
  load(): Promise<{ define(command: Command): void }>;
}

export const COMMANDS: CommandEntry[] = [
  //
];
