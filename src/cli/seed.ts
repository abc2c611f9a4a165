import type { Command } from 'commander';
import { loadProject } from '../formats/project.js';
import { canonicalName } from '../formats/values.js';
import { seedsOf } from '../world/seeding.js';
import { columns } from './columns.js';
import { addConfigFlag } from './plan-flags.js';

const EXAMPLES = `
Examples:
  proofloop seed list
  proofloop seed list github --json
  proofloop seed draft scenarios/close-stale.md --write`;

export function define(command: Command): void {
  command.addHelpText('after', EXAMPLES);
  addConfigFlag(command.command('list').description("List each clone's named seeds"))
    .argument('[clone]', 'only this clone')
    .option('--json', 'print one JSON object and nothing else')
    .addHelpText('after', EXAMPLES)
    .action(list);
  addConfigFlag(command.command('draft').description("Have a model turn a scenario's Setup into Seed State"))
    .argument('<scenario>', 'a Markdown scenario')
    .option('--write', 'add the section to the file, in place of printing it')
    .option('-m, --model <model>', "the model that drafts (default: the judge's)")
    .option('--judge-url <url>', 'the base URL of an OpenAI-compatible API')
    .option('--api-key <key>', "the model's key (default: the provider's usual variable)")
    .addHelpText('after', EXAMPLES)
    .action(async (file, flags) => (await import('./seed-draft.js')).draft(file, flags));
}

async function list(only: string | undefined, flags: { config?: string; json?: boolean }): Promise<void> {
  const { registry } = await loadProject(process.cwd(), flags.config);
  const names = only === undefined ? registry.names : [registry.names.includes(only) ? only : canonicalName(only)];
  const definitions = await Promise.all(names.map((name) => registry.load(name)));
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
