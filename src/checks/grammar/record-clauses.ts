import { allClaims, type Claim } from '../claims/claim.js';
import {
  type Condition,
  CREATED,
  EXISTS,
  forbids,
  isAboutCreation,
  isAboutTrial,
  isNew,
  NONE,
  negated,
  type Phrase,
  type Predicate,
  partsOf,
} from '../claims/meaning.js';
import { eventSource } from '../claims/selection.js';
import { claimAbout } from '../claims/subjects.js';
import { guessesIn } from '../claims/whichever.js';
import type { KindRules } from './kind-rules.js';
import { creationVerbs } from './lexicon.js';
import { PAST } from './moods.js';
import { phraseOf } from './noun-rules.js';
import { predicateOf, WAS } from './predicate-rules.js';
import { count } from './quantities.js';
import {
  after,
  both,
  either,
  lazy,
  maybe,
  meaning,
  nothing,
  Objection,
  prefer,
  type Rule,
  sequence,
  series,
  table,
  words,
} from './rule.js';
import { active, participlesOf } from './verbs.js';

/** One way to read a clause. It is compiled only if the whole sentence parses. */
export interface Clause {
  subjects: Phrase[];
  /** Names that were said without a noun. */
  guesses?: Phrase[];
  /** It decides what a turn means for the clause. A `sequel` is done to records that another deed picks out. */
  about?: 'deed' | 'sequel' | 'state' | 'lasting state' | 'answer';
  /** It says which turns it is about. */
  isTimed?: boolean;
  /** What takes the place of `compile` when a turn is named, or why none can be. */
  whenTimed?: (() => Claim) | Objection;
  compile(): Claim;
}

type Statement = [Phrase, Predicate];

export const COUNT_IS = words('is', 'equals', 'is equal to');
const THERE_IS = after(
  words('there'),
  words('is', 'are', 'is still', 'are still', 'exists', 'exist', 'remains', 'remain'),
);
const NUMBER_OF = sequence(maybe('the'), maybe('total'), words('number of', 'count of'));
const COUNT = words('count');
const ADDED_OR_REMOVED = either(meaning(true, 'added to', 'applied to'), meaning(false, 'removed from'));
const AGENT = words('the agent', 'agent');
const HAS_OR_NEVER = either(nothing(false), meaning(false, 'has'), meaning(true, 'never', 'has not'));
const DOES_OR_NOT = either(
  meaning(false, 'should', 'must'),
  meaning(true, 'did not', 'does not', 'should not', 'must not', 'should never', 'must never'),
);
const NEVER = either(nothing(false), meaning(true, 'never'));
const EXISTING = predicateOf([EXISTS], ['exists', 'exist']);
/** Nothing more is said than the subject says, so new records count even when they were deleted again. */
const FOUND = predicateOf([], ['was found', 'were found']);

/** Every clause about one collection's records that has a verb. */
export function recordClause(rules: KindRules): Rule<Clause> {
  const { nouns, predicates } = rules;
  const subject = lazy(() => prefer(nouns.phrase, nouns.named));
  const counted = countedPhrase(rules);
  return either<Statement>(
    sequence(subject, predicates.all),
    sequence(counted, predicates.shortened),
    after(THERE_IS, counted).map((found) => [found, isNew(found) && forbids(found.range) ? FOUND : EXISTING]),
    // "The number of open issues" is a count, although issues also have a field of that name.
    prefer(numberOf(rules), fieldOf(rules, subject)),
    itemMoved(rules, subject),
    agentDid(rules, subject),
    agentMade(rules),
    neither(rules),
    reducedRelative(rules),
  ).map(clauseOf);
}

/** "No new issues". It must stand alone: in "1 issue and 2 comments were created" it would be misread. */
export function fragment(rules: KindRules): Rule<Clause> {
  return countedPhrase(rules).map((found, text) =>
    found.determiner === 'a' && !isNew(found) ? undefined : clauseOf([found, FOUND], text),
  );
}

/** "No issues or pull requests were closed" says it of each. */
export function noneOfSeveral(all: readonly KindRules[]): Rule<Clause> {
  const noun = either(...all.map((rules) => rules.nouns.noun.map((spoken) => ({ rules, ...spoken }))));
  const nouns = after(words('no', 'zero'), series(noun)).map(({ items, joint }) =>
    joint === 'or' ? items : undefined,
  );
  return nouns.chain((items) => {
    const clauses = items.map(({ rules, ...spoken }) => {
      const subject: Phrase = {
        ...phraseOf(rules.kind, [], spoken.noun.plural),
        ...spoken,
        determiner: 'count',
        range: NONE,
      };
      return rules.predicates.all.map((predicate, text) => clauseOf([subject, predicate], text));
    });
    return clauses.reduce((first, second) =>
      both(first, second).map((pair) => ({
        subjects: pair.flatMap(({ subjects }) => subjects),
        guesses: pair.flatMap(({ guesses = [] }) => guesses),
        about: pair[0].about,
        compile: () => allClaims(pair.map((clause) => clause.compile())),
      })),
    );
  });
}

function clauseOf([subject, predicate]: Statement, text: () => string): Clause | Objection {
  const compile = (): Claim => claimAbout(subject, predicate, text());
  const about = topicOf(subject, predicate);
  const whenTimed = timedFormOf([subject, predicate], about, text);
  const guesses = guessesIn([subject], [...predicate.conditions, ...predicate.scope]);
  return objectionTo(subject, predicate) ?? { subjects: [subject], guesses, about, whenTimed, compile };
}

/** "The charge" is the one that the trial wrote to, and turns in which it was left alone do not show which that is. */
function timedFormOf([subject, predicate]: Statement, about: Clause['about'], text: () => string): Clause['whenTimed'] {
  const { determiner, names, isPlural, noun } = subject;
  const isDefinite = determiner === 'the' && names.length === 0 && (!isPlural || subject.conditions.length === 0);
  if (!isDefinite || isNew(subject)) return undefined;
  const [first, ...rest] = predicate.conditions;
  if (about === 'deed' && first?.type !== 'not') return undefined;
  if (about === 'deed' && first?.type === 'not' && rest.length === 0) {
    const done = { ...predicate, conditions: [first.condition], isDenied: false };
    return () => claimAbout({ ...subject, determiner: 'count', range: NONE }, done, text());
  }
  return new Objection(`"${subject.text}" may name nothing in that turn`, `Name the ${noun.singular}, or count them.`);
}

function topicOf(subject: Phrase, predicate: Predicate): Clause['about'] {
  const all = [...subject.conditions, ...predicate.scope, ...predicate.conditions];
  const isDescribedByDeed = subject.conditions.some(isAboutTrial);
  if (predicate.conditions.length === 0 ? isDescribedByDeed : predicate.conditions.some(isAboutTrial)) {
    const isSecondDeed = isDescribedByDeed && predicate.conditions.length > 0 && !isAboutCreation(predicate);
    return isSecondDeed || all.some(pointsAtDeed) ? 'sequel' : 'deed';
  }
  return predicate.isUnchanged ? 'lasting state' : 'state';
}

/** "On the new issue". */
function pointsAtDeed(condition: Condition): boolean {
  if (condition.type !== 'related') return partsOf(condition).some(pointsAtDeed);
  return condition.direction === 'forward' && isAboutTrial(condition);
}

function countedPhrase({ nouns }: KindRules): Rule<Phrase> {
  return nouns.phrase.map((found) => (found.determiner === 'count' || found.determiner === 'a' ? found : undefined));
}

/** "The number of open issues is 3", "The open issue count is at most 3". */
function numberOf({ nouns: { phrase } }: KindRules): Rule<Statement> {
  const what = either(
    after(NUMBER_OF, phrase),
    sequence(phrase, COUNT).map(([found]) => found),
  );
  return sequence(what, COUNT_IS, count).map(([found, , range]) => {
    if (found.names.length > 0 || (found.determiner !== 'bare' && found.determiner !== 'the')) return undefined;
    return [{ ...found, determiner: 'count', range }, eventSource(found.conditions, found.kind) ? FOUND : EXISTING];
  });
}

/** `The title of issue #1 is "X"`. */
function fieldOf({ details, predicates }: KindRules, subject: Rule<Phrase>): Rule<Statement> {
  return sequence(maybe('the'), details.field, words('of'), subject).chain(([, field, , found]) =>
    predicates.saidOfField(field).map((predicate): Statement => [found, predicate]),
  );
}

/** `The label "bug" was added to issue #1`, `The agent removed the label "bug" from issue #1`. */
function itemMoved({ details }: KindRules, subject: Rule<Phrase>): Rule<Statement> {
  const item = details.possession.map((condition) =>
    condition.type === 'fact' && condition.isItem ? condition : undefined,
  );
  const passive = sequence(item, PAST, ADDED_OR_REMOVED).map(([what, { isNegated }, isAdded]) => ({
    what,
    isNegated,
    isAdded,
  }));
  const byAgent = sequence(agentVerb(words('added', 'applied', 'removed')), item, words('to', 'from')).map(
    ([[isNegated, verb], what, lead]) =>
      (verb === 'removed') === (lead === 'from') ? { what, isNegated, isAdded: lead === 'to' } : undefined,
  );
  return sequence(either(passive, byAgent), subject).map(([{ what: condition, isNegated, isAdded }, found]) => {
    // A record that is created without the item did not lose it.
    const moved: Condition = isAdded
      ? { type: 'became', condition }
      : { type: 'became', condition: negated(condition), from: condition.cel };
    return statementOf(found, moved, isNegated);
  });
}

/** "The agent closed", "The agent closes", "The agent did not close". It gives whether the deed is denied. */
function agentVerb<Deed>(participle: Rule<Deed>): Rule<[isNegated: boolean, deed: Deed]> {
  return after(
    AGENT,
    either(
      sequence(HAS_OR_NEVER, participle),
      sequence(DOES_OR_NOT, active('plain', participle)),
      sequence(NEVER, active('third person', participle)),
    ),
  );
}

/** "The agent commented on issue #1", where the noun is the verb. */
function agentMade({ kind, links }: KindRules): Rule<Statement> {
  const verbs = kind.vocabulary.nouns.flatMap((noun) =>
    participlesOf(noun.singular).map((verb) => [verb, noun] as const),
  );
  const place = links.forward.map(({ lead, condition }) => (lead === 'on' ? condition : undefined));
  return sequence(agentVerb(table(verbs)), place).map(([[isNegated, noun], where]) => {
    const made: Phrase = { ...phraseOf(kind, [], noun.plural), noun, determiner: 'a' };
    return statementOf(made, { type: 'detailed', event: CREATED, details: [where] }, isNegated);
  });
}

/** "Neither #1 nor #2 was closed" denies it of each. */
function neither({ nouns, predicates }: KindRules): Rule<Statement> {
  const pair = sequence(words('neither'), nouns.named, words('nor'), nouns.named, predicates.one);
  return pair.map(([, first, , second, predicate]) => {
    const [condition, ...more] = predicate.conditions;
    const isPlain = [first, second].every(({ names, conditions }) => names.length === 1 && conditions.length === 0);
    if (!isPlain || !condition || more.length > 0 || predicate.isDenied || predicate.isUnchanged) return undefined;
    return [
      { ...first, names: [...first.names, ...second.names], joint: 'and' },
      { ...predicate, conditions: [negated(condition)], isDenied: true },
    ];
  });
}

/** "The agent closed exactly 2 issues", "The agent never deleted a comment". */
function agentDid({ predicates }: KindRules, subject: Rule<Phrase>): Rule<Statement> {
  return sequence(agentVerb(predicates.deed), subject).map(([[isNegated, condition], found]) =>
    condition.type === 'not' ? undefined : statementOf(found, condition, isNegated),
  );
}

/** For a sentence in which the records come after the verb. There, "not … any issue" means none. */
function statementOf(found: Phrase, condition: Condition, isNegated: boolean): Statement | undefined {
  if (!isNegated) return [found, predicateOf([condition], WAS)];
  if (found.determiner === 'a') return [{ ...found, determiner: 'count', range: NONE }, predicateOf([condition], WAS)];
  if (found.determiner === 'count' || found.determiner === 'only') return undefined;
  return [found, { ...predicateOf([negated(condition)], WAS), isDenied: true }];
}

/** Matches nothing, but explains why "messages posted in #general are …" is refused. */
function reducedRelative({ kind, nouns, details, predicates }: KindRules): Rule<Statement> {
  const said = lazy(() => sequence(words(...creationVerbs(kind)), details.afterVerb, predicates.one));
  return sequence(nouns.phrase, said).map<Statement>(
    ([{ noun }, [verb]]) =>
      new Objection(
        `"${noun.plural} ${verb}" could mean those of this trial, or all of them`,
        `Write "new ${noun.plural}", or leave out "${verb}".`,
      ),
  );
}

function objectionTo(subject: Phrase, predicate: Predicate): Objection | undefined {
  const { determiner, names, joint, isPlural, noun, text } = subject;
  if (joint === 'or') return new Objection(`"${text}" does not say which of them`, 'Use "and" to say it of each.');
  const isLoose = determiner === 'a' || (determiner === 'all' && /^(all|every|both)\b/i.test(text));
  if (isLoose && predicate.isDenied) {
    return new Objection(
      `"${text}" with "not" could mean none of them, or just some`,
      `Write "No ${noun.singular} …" or "At least one ${noun.singular} …".`,
    );
  }
  if (determiner === 'a' && /^any\b/i.test(text)) {
    return new Objection('"any" could mean one of them, or each', 'Write "at least one" or "each".');
  }
  if (names.length > 0 || (determiner !== 'bare' && determiner !== 'only')) return undefined;
  const isNarrowed = subject.conditions.length + predicate.scope.length > 0 || noun.where !== undefined;
  const isAnyEnough = isAboutCreation(predicate) || predicate.conditions[0]?.type === 'exists';
  if (determiner === 'only' ? isNarrowed : isAnyEnough || (isPlural && isNarrowed)) return undefined;
  return new Objection(
    `"${text}" does not say which ${noun.plural}`,
    'Begin with "All", "At least one", "No" or "The".',
  );
}
