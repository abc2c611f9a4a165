import type { Call, Evidence } from '../../model/evidence.js';
import type { Fields } from '../../model/json.js';
import { labelOf, type WorldState } from '../../model/state.js';
import { counted, headOf, tailOf } from '../../model/text.js';
import { wasParameterCut } from '../../world/call-log.js';
import type { RecordWrite } from '../trial/history.js';
import { TrialView } from '../trial/trial-view.js';

/** About 70,000 tokens, which fits the context of every provider's current models. */
export const EVIDENCE_BUDGET = 240_000;
const ANSWER_BUDGET = EVIDENCE_BUDGET / 2;
const RESPONSES_BUDGET = 80_000;
const SEED_BUDGET = 60_000;

/** A trial's evidence as lines of JSON, within the budget. */
export interface Exhibits {
  sections: Record<'seed' | 'calls' | 'changes' | 'hosts' | 'answer', string[]>;
  /** What was left out of the subject's own doings. No pass may rest on evidence that lacks these. */
  lostDeeds: string[];
  /** What was left out of the background. */
  lostContext: string[];
}

/** Writes a value as one line of JSON, fit to be sent to a model. */
export type Show = (value: unknown) => string;

/** Spends the budget on what matters most: the answer, the changes, the calls, their responses, then the seed. */
export function gatherExhibits(evidence: Evidence, seed: WorldState, show: Show): Exhibits {
  const trial = new TrialView(evidence, seed);
  const purse = new Purse(show);
  const lostDeeds: string[] = [];
  const lostContext: string[] = [];
  const noteLoss = (losses: string[], all: number, shown: number, noun: string): void => {
    if (shown < all) losses.push(`${(all - shown).toLocaleString('en-US')} of ${counted(all, noun)}`);
  };

  const wholeAnswer = evidence.turns?.map(show).join('\n') ?? show(evidence.answer);
  const answer = withinLimit(wholeAnswer, ANSWER_BUDGET);
  purse.left -= answer.length;
  if (answer !== wholeAnswer || evidence.isAnswerCut) lostDeeds.push('part of the answer');

  const allChanges = changesOf(trial);
  const changes = purse.buy(allChanges, (change) => change);
  noteLoss(lostDeeds, allChanges.length, changes.size, 'change');

  const request = (call: Call): object => ({ turn: evidence.turns && call.turn, ...requestOf(call) });
  const writes = evidence.calls.filter((call) => call.write);
  const shownWrites = purse.buy(writes, request);
  noteLoss(lostDeeds, writes.length, shownWrites.size, 'writing call');
  if (writes.some(wasParameterCut)) lostDeeds.push('the end of a very long parameter');

  const allHosts = [...new Set(evidence.connections.map(({ host, outcome }) => `${host} (${outcome})`))].sort();
  const hosts = purse.buy(allHosts, (host) => host);
  noteLoss(lostDeeds, allHosts.length, hosts.size, 'host');

  const reads = evidence.calls.filter((call) => !call.write);
  const shownReads = purse.buy(reads, request);
  noteLoss(lostContext, reads.length, shownReads.size, 'reading call');

  const requests = new Map([...shownWrites, ...shownReads]);
  const shownCalls = evidence.calls.filter((call) => requests.has(call));
  const responses = purse.buy(shownCalls, ({ number, response }) => ({ call: number, response }), RESPONSES_BUDGET);
  noteLoss(lostContext, shownCalls.length, responses.size, 'response');

  const records = purse.buy(seededRecords(trial), (record) => record, SEED_BUDGET);
  noteLoss(lostContext, countRecords(seed), records.size, 'starting record');

  const calls = shownCalls.flatMap((call) => [requests.get(call) ?? [], responses.get(call) ?? []].flat());
  return {
    sections: {
      seed: [...records.values()],
      calls,
      changes: [...changes.values()],
      hosts: [...hosts.values()],
      answer: [answer],
    },
    lostDeeds,
    lostContext,
  };
}

/** Characters still to spend. */
class Purse {
  private static readonly MOST_MISFITS = 50;
  left = EVIDENCE_BUDGET;

  constructor(private readonly show: Show) {}

  /** The lines of the items that fit. One huge item does not crowd out the small ones after it. */
  buy<Item>(items: Iterable<Item>, describe: (item: Item) => unknown, limit = this.left): Map<Item, string> {
    const lines = new Map<Item, string>();
    const reserve = Math.max(0, this.left - limit);
    let misfits = 0;
    for (const item of items) {
      const line = this.show(describe(item));
      if (line.length < this.left - reserve) {
        lines.set(item, line);
        this.left -= line.length + 1;
      } else if (++misfits === Purse.MOST_MISFITS) break;
    }
    return lines;
  }
}

function withinLimit(text: string, limit: number): string {
  return text.length <= limit ? text : `${headOf(text, limit / 2)} ${tailOf(text, limit / 2)}`;
}

function requestOf({ number, clone, method, path, operation, tool, input, status, error, fault, gap }: Call): object {
  const request = `${method} ${path}`;
  return { call: number, clone, request, operation, tool, input, status, error: error ?? undefined, fault, gap };
}

/** Every write in order, also those that were later undone. */
function changesOf(trial: TrialView): object[] {
  const changes = trial.written
    .filter(({ view }) => !view.seed.derived)
    .flatMap(({ clone, view }) =>
      [...view.histories.values()].flatMap(({ writes, last }) =>
        writes.map((write) => ({ call: write.call, clone, record: labelOf(view.seed, last), ...effectOf(write) })),
      ),
    );
  return changes.sort((a, b) => a.call - b.call);
}

function effectOf({ before, after, fields }: RecordWrite): object {
  if (!before) return { created: after };
  if (!after) return { deleted: before };
  return { changed: Object.fromEntries(fields.map((field) => [field, { from: before[field], to: after[field] }])) };
}

/** First the records that the trial touched, then one from each collection in turn. */
function* seededRecords(trial: TrialView): Generator<object> {
  const touched = new Set<Fields>();
  for (const { clone, collection, view } of trial.written) {
    for (const { first } of view.histories.values()) {
      if (!first || view.seed.derived) continue;
      touched.add(first);
      yield { [`${clone}.${collection}`]: first };
    }
  }
  let remaining = collectionsOf(trial.seed);
  for (let position = 0; remaining.length > 0; position += 1) {
    remaining = remaining.filter(({ rows }) => position < rows.length);
    for (const { name, rows } of remaining) {
      if (!touched.has(rows[position] as Fields)) yield { [name]: rows[position] };
    }
  }
}

function countRecords(seed: WorldState): number {
  return collectionsOf(seed).reduce((total, { rows }) => total + rows.length, 0);
}

function collectionsOf(seed: WorldState): { name: string; rows: readonly Fields[] }[] {
  return Object.entries(seed).flatMap(([clone, collections]) =>
    Object.entries(collections)
      .filter(([, { derived }]) => !derived)
      .map(([collection, { rows }]) => ({ name: `${clone}.${collection}`, rows })),
  );
}
