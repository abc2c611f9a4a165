import { onTestFinished } from 'vitest';
import { CloneRegistry } from '../../src/clones/registry.js';
import { addEntry, emptyEvidence } from '../../src/model/evidence.js';
import { SeededWorld } from '../../src/world/world.js';
import { WorldHost } from '../../src/world/world-host.js';

/**
 * Serves a fresh world on loopback until the test ends.
 * `clones` maps each name to `{ seed?, state? }`; `own` holds clone definitions; the rest is a `WorldSpec`.
 */
export async function startWorld(clones, { own = [], ...spec } = {}) {
  const specs = Object.entries(clones).map(([name, { seed = 'empty', state }]) => ({
    name,
    seed,
    overlays: state ? [state] : [],
  }));
  const seeded = await SeededWorld.build({ clones: specs, faults: [], ...spec }, new CloneRegistry(own).load);
  const evidence = emptyEvidence();
  const world = seeded.fork((entry) => addEntry(evidence, entry));
  const host = await WorldHost.start(Object.keys(clones));
  host.attach(world);
  onTestFinished(async () => {
    host.close();
    await world.close();
  });
  return { seeded, world, host, evidence, origins: host.origins };
}
