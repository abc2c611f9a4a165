import type { ModelMessage } from 'ai';
import { formatProblem, InputError, type Problem } from '../../model/errors.js';
import { type Fields, isObject } from '../../model/json.js';
import { suggestName } from '../../model/nearest.js';
import type { Plan, WorldSpec } from '../../model/plan.js';
import { ask, parseReply } from '../../system/models/ask.js';
import type { Connection } from '../../system/models/connect.js';
import { ModelFailure } from '../../system/models/model-failure.js';
import type { Redactor } from '../../system/redactor.js';
import { type LoadClone, SeededWorld } from '../../world/world.js';
import { INSTRUCTIONS, promptFor } from './prompt.js';

const MOST_DRAFTS = 4;
const SHAPE = 'Reply with one JSON object: {"<service>": {"<collection>": [{…}]}}.';

export interface Drafting {
  connection: Connection;
  loadClone: LoadClone;
  redactor: Redactor;
}

/** Seed State for a plan's Setup, from which its world has really been built. Throws a `ModelFailure`. */
export async function draftSeedState(plan: Plan, { connection, loadClone, redactor }: Drafting): Promise<Fields> {
  const prompt = promptFor(plan.judge, await SeededWorld.build(plan.world, loadClone));
  const messages: ModelMessage[] = [{ role: 'user', content: redactor.text(prompt) }];
  for (let drafts = 1; ; drafts += 1) {
    const reply = await ask(connection, { instructions: INSTRUCTIONS, messages });
    const draft = parseReply(reply);
    const problems = (await problemsOf(draft, plan.world, loadClone)).map(formatProblem).join('\n');
    if (problems === '') return draft as Fields;
    if (drafts === MOST_DRAFTS) {
      throw new ModelFailure(
        `${connection.choice.label} wrote no valid Seed State in ${MOST_DRAFTS} drafts. The last had:\n${problems}`,
        'Make Setup more exact, choose another model with --model, or write the section by hand.',
      );
    }
    messages.push(
      { role: 'assistant', content: reply.trim() || '(nothing)' },
      { role: 'user', content: `That could not be loaded:\n${problems}\nReply with all of it again, corrected.` },
    );
  }
}

async function problemsOf(draft: unknown, world: WorldSpec, loadClone: LoadClone): Promise<Problem[]> {
  if (!isObject(draft)) return [{ cause: 'this is not a JSON object', remedy: SHAPE }];
  const names = world.clones.map((clone) => clone.name);
  for (const [place, part] of Object.entries(draft)) {
    if (!names.includes(place))
      return [{ place, cause: 'there is no such service', remedy: suggestName(place, names) }];
    if (!isObject(part)) return [{ place, cause: 'this is not a set of collections', remedy: SHAPE }];
  }
  const parts = draft as Record<string, Fields>;
  const entries = Object.values(parts).flatMap((part) => Object.values(part).flat());
  if (entries.length === 0) return [{ cause: 'this seeds nothing', remedy: 'Add the records that Setup describes.' }];
  const clones = world.clones.map((clone) => ({ ...clone, overlays: [...clone.overlays, parts[clone.name] ?? {}] }));
  try {
    await SeededWorld.build({ ...world, clones }, loadClone);
    return [];
  } catch (error) {
    if (error instanceof InputError) return error.problems;
    throw error;
  }
}
