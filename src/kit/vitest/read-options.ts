import { resolve } from 'node:path';
import type { CloneRegistry } from '../../clones/registry.js';
import { readSpec } from '../../engine/sessions/read-spec.js';
import type { SessionSpec } from '../../engine/sessions/session.js';
import type { Data, Entry } from '../../formats/data.js';
import { loadProject } from '../../formats/project.js';
import type { Settings } from './options.js';

const WORLD_OPTIONS = ['clock', 'faults', 'rateLimit', 'egress', 'webhookHosts'] as const;

/** The project's config gives only its own clones. Its seeds and faults are for its scenarios. */
export async function readOptions(
  { options, cwd }: Settings,
  testFolder: string,
): Promise<{ spec: SessionSpec; registry: CloneRegistry }> {
  const project = await loadProject(testFolder, options.config && resolve(cwd, options.config));
  const services = Object.entries(options.services);
  const seeds = services.flatMap(([name, { seed }]) => (seed === undefined ? [] : [{ [name]: seed }]));
  const entries: Entry[] = [
    { key: 'clones', value: Object.keys(options.services), at: { place: 'services' } },
    { key: 'seed', value: seeds, at: { place: 'services' } },
    ...WORLD_OPTIONS.map((key) => ({ key, value: options[key], at: { place: key } })),
  ];
  const seedState = services.flatMap(([name, { seedState }]): Data[] =>
    seedState ? [{ value: { [name]: seedState }, file: `services.${name}.seedState`, lineOf: () => 0 }] : [],
  );
  return { spec: await readSpec(project, { cwd, entries, defaults: {}, seedState }), registry: project.registry };
}
