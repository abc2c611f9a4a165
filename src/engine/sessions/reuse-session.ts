import { isDeepStrictEqual } from 'node:util';
import { refuse } from '../../formats/problems.js';
import { InputError } from '../../model/errors.js';
import type { CloneSpec, Plan, WorldSpec } from '../../model/plan.js';
import { VERSION } from '../../model/version.js';
import type { SavedWorld } from '../../world/saved-world.js';
import { findSession, labelOf } from './find-session.js';
import { type RunningSession, requireRunning, SessionUnavailable } from './running-session.js';
import { StateFiles } from './state-file.js';

const AT = { place: '--reuse-session' };

/**
 * What a run takes from a session. `records`: its present records, unless a scenario asks for other ones. `keep-state`:
 * those records whatever the scenario asks for. `fresh-seed`: only its seeds, for clones that the scenario does not seed.
 */
export type Reuse = 'records' | 'keep-state' | 'fresh-seed';

export interface ReusedPlans {
  plans: Plan[];
  savedWorld?: SavedWorld;
}

export async function sessionToReuse(cwd: string, wanted: string | undefined): Promise<RunningSession> {
  try {
    return requireRunning(await findSession(new StateFiles(process.env), cwd, wanted));
  } catch (error) {
    if (error instanceof SessionUnavailable) refuse(error.message, 'Nothing has run.', AT);
    throw error instanceof InputError ? error.at(AT) : error;
  }
}

/** Each trial gets a copy, so trials stay independent and the session stays as it is. */
export async function startFromSession(plans: Plan[], session: RunningSession, reuse: Reuse): Promise<ReusedPlans> {
  const world = await session.call('spec');
  const reused = plans.map((plan) => withSession(plan, { world, label: labelOf(session.state), reuse }));
  if (reuse === 'fresh-seed') return { plans: reused };
  if (session.state.proofloopVersion !== VERSION) {
    const cause = `proofloop ${session.state.proofloopVersion} started this session, and its records may differ from ours`;
    refuse(cause, 'Start it again with `proofloop clone start --fresh`.', AT);
  }
  return { plans: reused, savedWorld: await session.call('save') };
}

interface Source {
  world: WorldSpec;
  label: string;
  reuse: Reuse;
}

function withSession(plan: Plan, source: Source): Plan {
  const clones = plan.world.clones.map((clone) => startOf(clone, source, plan.source?.file));
  const clock = plan.world.clock ?? source.world.clock;
  // The doubt is that the clones started empty, which no longer holds unless they still do.
  const doubtOnFailure = clones.some(isSeeded) ? undefined : plan.doubtOnFailure;
  return { ...plan, world: { ...plan.world, clones, clock }, doubtOnFailure };
}

function startOf(clone: CloneSpec, { world, label, reuse }: Source, file: string | undefined): CloneSpec {
  if (reuse === 'fresh-seed' && isSeeded(clone)) return clone;
  const { name } = clone;
  const theirs = world.clones.find((each) => each.name === name);
  if (!theirs) {
    const remedy = 'Start a session with all the clones of the scenario, or run without one.';
    refuse(`session ${label} has no ${name} clone`, remedy, { file, ...AT });
  }
  if (reuse === 'fresh-seed') return theirs;
  if (reuse === 'records' && isSeeded(clone) && !isDeepStrictEqual(clone, theirs)) {
    const remedy = "Add --keep-state to start from the session's records, or --fresh-seed to start from the seed.";
    refuse(`${name} has a seed here that session ${label} did not start from`, remedy, { file, ...AT });
  }
  // The stored plan must not name a seed that the trials did not start from.
  return { name, seed: `records of session ${label}`, overlays: [] };
}

function isSeeded({ seed, overlays }: CloneSpec): boolean {
  return seed !== 'empty' || overlays.length > 0;
}
