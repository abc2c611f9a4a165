import type { Command } from 'commander';
import { loadProject } from '../formats/project.js';
import { canonicalName } from '../formats/values.js';
import { seedsOf } from '../world/seeding.js';
import { columns } from './columns.js';
import { addConfigFlag } from './plan-flags.js';

const EXAMPLES = `
Examples:
  proofloop seed list
  proofloop seed list github --json`;

export function define(command: Command): void {
  command.addHelpText('after', EXAMPLES);
  addConfigFlag(command.command('list').description("List each clone's named seeds"))
    .argument('[clone]', 'only this clone')
    .option('--json', 'print one JSON object and nothing else')
    .addHelpText('after', EXAMPLES)
    .action(list);
}

async function list(only: string | undefined, flags: { config?: string; json?: boolean }): Promise<void> {
  const { registry } = await loadProject(process.cwd(), flags.config);
  const names = only === undefined ? registry.names : [registry.names.includes(only) ? only : canonicalName(only)];
  const definitions = await Promise.all(names.map(registry.load));
  const seeds = definitions.flatMap((definition) =>
    Object.entries(seedsOf(definition)).map(([name, { description }]) => ({
      clone: definition.name,
      name,
      description,
    })),
  );
  const rows = seeds.map(({ clone, name, description }) => [clone, name, description]);
  console.log(flags.json ? JSON.stringify({ seeds }, null, 2) : columns([['CLONE', 'SEED', 'WHAT IT HOLDS'], ...rows]));
}
