import { CloneRegistry } from '../src/clones/registry.js';
import type { CloneDefinition, Operation } from '../src/world/define-clone.js';
import { routesOf, toolsOf } from '../src/world/operations.js';

export const COVERAGE_PAGE = new URL('../docs/clones/coverage.md', import.meta.url);

const INTRODUCTION = `# What the clones cover

\`npm run coverage\` writes this page from the clones' declarations. A call to anything else, or with a parameter listed
under Lacks, is a [gap](../clones.md#gaps).`;

export async function coveragePage(): Promise<string> {
  const registry = new CloneRegistry();
  const clones = await Promise.all(registry.names.map((name) => registry.load(name)));
  return `${[INTRODUCTION, ...clones.map(sectionOf)].join('\n\n')}\n`;
}

function sectionOf({ name, operations }: CloneDefinition): string {
  const heading = ['| Operation | Route | MCP tools | Lacks |', '|---|---|---|---|'];
  return [`## ${name}`, '', `${operations.length} operations.`, '', ...heading, ...operations.map(rowOf)].join('\n');
}

function rowOf(operation: Operation): string {
  const routes = routesOf(operation).map(({ method, template }) => `${method} ${template}`);
  const tools = toolsOf(operation).map((tool) => tool.name);
  const cells = [routes, tools, operation.unsupported ?? []].map((names) =>
    [...new Set(names)].map((name) => `\`${name}\``).join(', '),
  );
  return `| ${operation.name} | ${cells.join(' | ')} |`;
}
