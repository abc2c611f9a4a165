import type { CloneRegistry } from '../../clones/registry.js';
import type { Stub } from '../../model/stub.js';
import type { CloneDefinition } from '../../world/define-clone.js';
import { isAmong } from '../../world/hosts.js';
import { type Located, refuse } from '../problems.js';
import type { Layers } from '../settings.js';

export interface WorldStubs {
  /** The project's registry, with the scenario's own stubs. */
  registry: CloneRegistry;
  /** The stubs that are in the world, whatever `clones` lists. */
  names: Located<string>[];
  /** The scenario's own, which its plan must carry. */
  own: Stub[];
}

/** A scenario has the project's stubs and its own, unless it says `stubs: none`. */
export async function stubsFor(project: CloneRegistry, { config, scenario }: Layers, cwd: string): Promise<WorldStubs> {
  const listed = scenario.stubs ?? config.stubs;
  if (!listed || listed.value.length === 0) return { registry: project, names: [], own: [] };
  const own = scenario.stubs ? await (await import('./load-stubs.js')).loadStubs(scenario.stubs, cwd, []) : [];
  const registry = project.withStubs(own);
  return { registry, names: registry.stubs.map(({ name }) => ({ value: name, at: listed.at })), own };
}

/** Only one clone can get the calls for a host or a variable, and criteria about the other would see none. */
export function checkAddresses(stubs: readonly Stub[], definitions: readonly CloneDefinition[]): void {
  for (const stub of stubs.filter(({ name }) => definitions.some((definition) => definition.name === name))) {
    for (const { name, hosts, baseUrlVariables = {} } of definitions) {
      const shared =
        stub.hosts.find((host) => isAmong(hosts, host)) ??
        hosts.find((host) => isAmong(stub.hosts, host)) ??
        Object.keys(baseUrlVariables).find((variable) => variable in stub.baseUrlVariables);
      if (name === stub.name || shared === undefined) continue;
      refuse(`${stub.name} and ${name} both answer for ${shared}`, 'Put the routes in one stub, or leave one out.');
    }
  }
}
