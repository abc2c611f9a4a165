import type { Command } from 'commander';
import { refuse } from '../../formats/problems.js';
import { loadProject } from '../../formats/project.js';
import { canonicalName } from '../../formats/values.js';
import { suggestName } from '../../model/nearest.js';
import { toolNamesOf } from '../../world/operations.js';
import { seedsOf } from '../../world/seeding.js';
import { columns } from '../columns.js';
import { type OutputFlags, print } from './output.js';

interface CatalogueFlags extends OutputFlags {
  config?: string;
}

/** The clone that the user means, in whatever case they typed it. */
export function cloneMeant(typed: string, names: readonly string[]): string {
  return names.find((name) => canonicalName(name) === canonicalName(typed)) ?? typed;
}

export async function catalogue(flags: CatalogueFlags, { args: [word], parent }: Command): Promise<void> {
  // As the default, this is where a misspelt subcommand ends up.
  const subcommands = parent?.commands.map((command) => command.name()) ?? [];
  if (word !== undefined) refuse(`unknown command "${word}"`, suggestName(word, subcommands));
  const { registry } = await loadProject(process.cwd(), flags.config);
  const definitions = await Promise.all(registry.names.map((name) => registry.load(name)));
  const clones = definitions.map((definition) => ({
    name: definition.name,
    hosts: definition.hosts,
    operations: definition.operations.length,
    seeds: Object.keys(seedsOf(definition)),
  }));
  const rows = clones.map(({ name, hosts, operations, seeds }) => [
    name,
    hosts[0] ?? '',
    String(operations),
    seeds.join(', '),
  ]);
  const table = columns([['CLONE', 'HOST', 'OPERATIONS', 'SEEDS'], ...rows]);
  print(flags, { clones }, `${table}\n\nStart some with \`proofloop clone start <clones>\`.`);
}

export async function tools(typed: string, flags: CatalogueFlags): Promise<void> {
  const { registry } = await loadProject(process.cwd(), flags.config);
  const definition = await registry.load(cloneMeant(typed, registry.names));
  const operations = definition.operations.map((operation) => ({
    name: operation.name,
    summary: operation.summary,
    routes: [operation.route].flat(),
    tools: toolNamesOf(operation),
  }));
  // Only JSON shows the tools' schemas, and they are slow to build.
  const listed = flags.json ? (await import('../../world/mcp/list-tools.js')).listTools(definition) : [];
  const rows = operations.map(({ tools, routes, summary }) => [tools.join(', ') || '-', routes[0] ?? '', summary]);
  const table = columns([['TOOL', 'ROUTE', 'WHAT IT DOES'], ...rows]);
  print(flags, { clone: definition.name, tools: listed, operations }, table);
}
