import type { Data, Entry } from '../../formats/data.js';
import { readKeys } from '../../formats/keys.js';
import { Problems } from '../../formats/problems.js';
import type { Project } from '../../formats/project.js';
import { SETTING_KEYS, type Settings, settle } from '../../formats/settings.js';
import { canonicalName } from '../../formats/values.js';
import { describeWorld } from '../../formats/world-spec.js';
import { InputError } from '../../model/errors.js';
import type { SessionSpec } from './session.js';

export interface SpecRequest {
  cwd: string;
  /** Settings as a scenario's Config spells them. Those with no value are passed over. */
  entries: Entry[];
  /** What holds where the entries are silent. */
  defaults: Settings;
  seedState?: Data[];
}

/** Describes clones that run with no scenario, by the rules of those that have one. Throws one `InputError`. */
export async function readSpec({ registry }: Project, request: SpecRequest): Promise<SessionSpec> {
  const { cwd, entries, defaults, seedState = [] } = request;
  const problems = new Problems();
  const given = entries.filter(({ value }) => value !== undefined);
  const flags = await readKeys(SETTING_KEYS, given, cwd, problems);
  problems.throwIfAny();
  const layers = { config: withFaultsOn(flags.clones?.value, defaults), scenario: {}, flags };
  const world = await describeWorld(registry, { layers, seedState, prose: '', at: {}, cwd }, problems);
  if (!world || problems.count > 0) throw new InputError(problems.all);
  return {
    world: world.spec,
    network: { routed: true, egress: settle(layers).egress?.value ?? 'all', sandbox: false },
  };
}

/** A project's faults may be for clones that were not asked for this time. */
function withFaultsOn(clones: string[] | undefined, defaults: Settings): Settings {
  if (!clones || !defaults.faults) return defaults;
  const value = defaults.faults.value.filter(({ clone }) => clones.includes(canonicalName(clone)));
  return { ...defaults, faults: { ...defaults.faults, value } };
}
