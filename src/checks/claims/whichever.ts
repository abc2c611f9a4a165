import { allOf, anyOf, not } from '../cel/syntax.js';
import { allClaims, type Claim, claimOf } from './claim.js';
import { type Condition, type Name, type Phrase, partsOf } from './meaning.js';
import { everFitting } from './selection.js';

/** One meaning of a sentence, with the collection that it takes each name without a noun to be of. */
export interface Reading {
  guesses: Phrase[];
  claim: Claim;
}

/** The phrases that are only names, among these and all that their conditions lead to. */
export function guessesIn(phrases: readonly Phrase[], conditions: readonly Condition[] = []): Phrase[] {
  const own = phrases.flatMap((phrase) => [...(phrase.lacksNoun ? [phrase] : []), ...guessesIn([], phrase.conditions)]);
  const linked = conditions.flatMap((part) =>
    part.type === 'related' ? guessesIn([part.target]) : guessesIn([], partsOf(part)),
  );
  return [...own, ...linked];
}

/**
 * "#12 is closed" is about an issue or a pull request, whichever #12 turns out to be. Undefined when the readings
 * differ in anything else.
 */
export function whicheverIsNamed(readings: readonly Reading[]): Claim | undefined {
  const distinct = (describe: (guess: Phrase) => string): number =>
    new Set(readings.map(({ guesses }) => guesses.map(describe).join('\n'))).size;
  const differInKind = distinct(({ kind }) => `${kind.clone}.${kind.collection}`) === readings.length;
  if (!differInKind || distinct(({ text }) => text) > 1) return undefined;

  const found = readings.map(({ guesses }) =>
    guesses.flatMap((guess) => guess.names.map((name) => isFound(guess, name))),
  );
  const fits = found.map(allOf);
  const someFits = anyOf(fits);
  const allAreKnown = allOf((found[0] ?? []).map((_, name) => anyOf(found.map((tests) => tests[name] as string))));
  // A name that nothing has is left to the first reading, which says so.
  const claims = readings.map(({ claim }, position) => {
    const fit = fits[position] as string;
    return onlyIf(position === 0 ? anyOf([fit, not(allAreKnown)]) : fit, claim);
  });
  if (found.every((tests) => tests.length === 1)) return allClaims(claims);
  const oneKind = claimOf({
    holds: anyOf([someFits, not(allAreKnown)]),
    isPremise: true,
    expected: 'records of one kind',
    otherwise: 'the names are of different kinds of record, which need a criterion each',
  });
  return allClaims([oneKind, ...claims]);
}

function isFound(guess: Phrase, name: Name): string {
  return `size(${everFitting({ ...guess, names: [name] })}) > 0`;
}

function onlyIf(condition: string, { parts, reasons, accounts }: Claim): Claim {
  const guarded = (holds: string): string => anyOf([not(condition), holds]);
  return {
    parts: [guarded(allOf(parts))],
    reasons: reasons.map((reason) => ({ ...reason, holds: guarded(reason.holds) })),
    accounts,
  };
}
