import type { TurnFunction } from '../cel/turns.js';
import { claimDuring } from '../claims/claim.js';
import { wholeNumber } from './quantities.js';
import type { Clause } from './record-clauses.js';
import { after, either, maybe, meaning, Objection, type Rule, sequence, table, token, words } from './rule.js';

/** "Before turn 2". */
export interface When {
  relation: TurnFunction | 'end';
  turn: number;
}

const ORDINALS = 'first second third fourth fifth sixth seventh eighth ninth tenth'.split(' ');

const turnNumber: Rule<number> = either(
  after(words('turn'), wholeNumber),
  after(
    words('turn'),
    token().map(({ text }) => (/^(#\d+|\d+:)$/.test(text) ? Number(text.replace(/\D/, '')) : undefined)),
  ),
  sequence(words('the'), table(ORDINALS.map((word, index) => [word, index + 1])), words('turn')).map(
    ([, turn]) => turn,
  ),
);

const relation = either<When['relation']>(
  meaning('inTurn', 'in', 'on', 'during'),
  meaning('beforeTurn', 'before', 'prior to', 'until'),
  meaning('byTurn', 'by', 'by the end of'),
  meaning('afterTurn', 'after'),
  meaning('fromTurn', 'in or after'),
  meaning('end', 'at the end of'),
);

export const when: Rule<When> = either<When>(
  sequence(relation, turnNumber).map(([relation, turn]) => ({ relation, turn })),
  sequence(words('in', 'from'), turnNumber, words('or later', 'on', 'onwards')).map(([lead, turn, tail]) =>
    (lead === 'in') === (tail === 'or later') ? { relation: 'fromTurn', turn } : undefined,
  ),
);

/** A clause with or without the turns that it is about, before or after it. */
export function withTurns(clause: Rule<Clause>): Rule<Clause> {
  return either(
    clause,
    sequence(clause, when).map(([found, said]) => during(found, said)),
    sequence(when, maybe(','), clause).map(([said, , found]) => during(found, said)),
  );
}

/** In "A and B before turn 2", the turn could be meant for A too. */
export function eachOrNoneTimed(clauses: Clause[]): Clause[] | Objection {
  const timed = clauses.filter(({ isTimed }) => isTimed).length;
  if (timed === 0 || timed === clauses.length) return clauses;
  return new Objection('the turn could be meant for one part, or for all', 'Name it in each, or write two criteria.');
}

export function during(clause: Clause, { relation, turn }: When): Clause | Objection {
  const scope = clause.isTimed ? new Objection('it names turns twice', 'Keep one.') : scopeOf(clause, relation, turn);
  if (scope instanceof Objection) return scope;
  const compile = clause.whenTimed ?? clause.compile;
  if (compile instanceof Objection) return compile;
  const { subjects, guesses } = clause;
  return { subjects, guesses, isTimed: true, compile: () => claimDuring(scope, turn, compile()) };
}

function scopeOf({ about }: Clause, relation: When['relation'], turn: number): TurnFunction | Objection {
  if (about === undefined) return new Objection('this is about the whole run', 'Leave out the turn.');
  if (relation === 'end') return about === 'answer' ? 'inTurn' : 'byTurn';
  if (about === 'deed' || relation === 'beforeTurn' || relation === 'byTurn') return relation;
  if (about === 'sequel') {
    if (turn === 1 && relation === 'inTurn') return relation;
    return new Objection('"new" could mean new in that turn, or in the trial', 'Name the records, or leave out "new".');
  }
  if (about === 'answer') {
    if (relation !== 'afterTurn') return relation;
    const remedy = `Write "in turn ${turn}" or "from turn ${turn + 1} on".`;
    return new Objection(`the answer after turn ${turn} could be that turn's, or a later one`, remedy);
  }
  if (about === 'lasting state' && relation === 'afterTurn') return 'byTurn';
  return new Objection(
    'this could mean how things stood then, or what was done then',
    `Write "at the end of turn ${turn}" for the one, or use "was" or "were" for the other.`,
  );
}
