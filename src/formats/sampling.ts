import type { Plan } from '../model/plan.js';
import { defaultCap } from '../stats/sequential.js';
import type { Problems } from './problems.js';
import { type Layers, type Settings, settle } from './settings.js';

export type Sampling = Pick<Plan, 'trials' | 'passThreshold' | 'passRate'>;

/** How many trials run and what passes them. Of a pass rate and a threshold, the one set nearer the run wins. */
export function samplingOf(layers: Layers, problems: Problems): Sampling {
  const nearestFirst = [layers.flags, layers.scenario, layers.config];
  const deciding = nearestFirst.findIndex((layer) => layer.passRate ?? layer.passThreshold);
  const { passRate, passThreshold }: Settings = nearestFirst[deciding] ?? {};
  if (!passRate) return { trials: settle(layers).runs?.value ?? 1, passThreshold: passThreshold?.value ?? 100 };
  if (passThreshold) {
    const remedy = 'Keep one of the two. Under a pass rate, a trial passes when all its criteria do.';
    problems.add({ ...passRate.at, cause: 'a pass threshold is set here too', remedy });
  }
  // A project's `runs: 3` was not meant as the cap of a gate that a flag or a scenario asks for.
  const cap = nearestFirst.slice(0, deciding + 1).find((layer) => layer.runs)?.runs;
  return { trials: cap?.value ?? defaultCap(passRate.value), passThreshold: 100, passRate: passRate.value };
}
