import type { Claim } from '../claims/claim.js';
import { type Condition, forbids, isNew, NONE, negated, type Phrase, type Predicate } from '../claims/meaning.js';
import { eventSource } from '../claims/selection.js';
import { claimAbout } from '../claims/subjects.js';
import { fieldWithValue } from './field-rules.js';
import { creationVerbs } from './lexicon.js';
import type { PhraseRules } from './phrase-rules.js';
import { EXISTING, PAST } from './predicate-rules.js';
import { count } from './quantities.js';
import { after, either, maybe, meaning, Objection, prefer, type Rule, sequence, words } from './rule.js';

/** One way to read a clause. It is compiled only if the whole sentence parses. */
export interface Clause {
  subject?: Phrase;
  compile(): Claim;
}

type Statement = [Phrase, Predicate];

export const COUNT_IS = words('is', 'equals', 'is equal to');
const THERE_IS = after(
  words('there'),
  words('is', 'are', 'is still', 'are still', 'exists', 'exist', 'remains', 'remain'),
);

/** Every clause about one collection's records. */
export function recordClause(rules: PhraseRules): Rule<Clause> {
  const { phrase, named, predicates } = rules;
  const subject = prefer(phrase, named);
  const counted = phrase.map((found) => (found.determiner === 'count' || found.determiner === 'a' ? found : undefined));
  return either<Statement>(
    sequence(subject, predicates.all),
    sequence(counted, predicates.verbless).map(withoutVerb),
    after(THERE_IS, counted).map((found) => [
      found,
      isNew(found) && forbids(found.range) ? { ...EXISTING, conditions: [] } : EXISTING,
    ]),
    numberOf(rules),
    fieldOf(rules, subject),
    itemMoved(rules, subject),
    agentDid(rules, subject),
    reducedRelative(rules),
  ).map(([found, predicate], text) => {
    const objection = objectionTo(found, predicate);
    return objection ?? { subject: found, compile: () => claimAbout(found, predicate, text()) };
  });
}

function withoutVerb([subject, predicate]: Statement): Statement | undefined {
  const isFragment = predicate.conditions.length === 0 && subject.determiner === 'a' && !isNew(subject);
  return isFragment ? undefined : [subject, predicate];
}

/** "The number of open issues is 3", "The open issue count is at most 3". */
function numberOf({ phrase }: PhraseRules): Rule<Statement> {
  const what = either(
    after(sequence(maybe('the'), maybe('total'), words('number of', 'count of')), phrase),
    sequence(phrase, words('count')).map(([found]) => found),
  );
  return sequence(what, COUNT_IS, count).map(([found, , range]) => {
    if (found.names.length > 0 || (found.determiner !== 'bare' && found.determiner !== 'the')) return undefined;
    const predicate = eventSource(found.conditions) ? { ...EXISTING, conditions: [] } : EXISTING;
    return [{ ...found, determiner: 'count', range }, predicate];
  });
}

/** `The title of issue #1 is "X"`. */
function fieldOf({ field, predicates }: PhraseRules, subject: Rule<Phrase>): Rule<Statement> {
  return sequence(maybe('the'), field, words('of'), subject).chain(([, rules, , found]) =>
    predicates.saidOfField(rules).map((predicate): Statement => [found, predicate]),
  );
}

/** `The label "bug" was added to issue #1`. */
function itemMoved({ field }: PhraseRules, subject: Rule<Phrase>): Rule<Statement> {
  const item = fieldWithValue(field.map((rules) => (rules.spoken.kind === 'list' ? rules : undefined)));
  const direction = either(meaning(true, 'added to', 'applied to'), meaning(false, 'removed from'));
  return sequence(item, PAST, direction, subject).map(([condition, { isNegated }, isAdded, found]) => {
    if (condition.type !== 'fact') return undefined;
    // A record that is created without the item did not lose it.
    const moved: Condition = isAdded
      ? { type: 'became', condition }
      : { type: 'became', condition: negated(condition), from: condition.cel };
    const isAny = isNegated && found.determiner === 'a';
    const conditions = [isNegated && !isAny ? negated(moved) : moved];
    const target: Phrase = isAny ? { ...found, determiner: 'count', range: NONE } : found;
    return [target, { conditions, scope: [], isUnchanged: false, verb: ['did', 'did'] }];
  });
}

/** "The agent closed exactly 2 issues". */
function agentDid({ predicates }: PhraseRules, subject: Rule<Phrase>): Rule<Statement> {
  return sequence(words('the agent', 'the agent has'), predicates.verb, subject).map(([, condition, found]) =>
    condition.type === 'not'
      ? undefined
      : [found, { conditions: [condition], scope: [], isUnchanged: false, verb: ['was', 'were'] }],
  );
}

/** Matches nothing, but explains why "messages posted in #general are …" is refused. */
function reducedRelative({ phrase, kind, details, predicates }: PhraseRules): Rule<Statement> {
  return sequence(phrase, words(...creationVerbs(kind)), details, predicates.one).map<Statement>(
    ([{ noun }, verb]) =>
      new Objection(
        `"${noun.plural} ${verb}" could mean those of this trial, or all of them`,
        `Write "new ${noun.plural}", or leave out "${verb}".`,
      ),
  );
}

function objectionTo(subject: Phrase, { conditions, scope, isDenied }: Predicate): Objection | undefined {
  const { determiner, names, joint, isPlural, noun, text } = subject;
  if (joint === 'or') return new Objection(`"${text}" does not say which of them`, 'Use "and" to say it of each.');
  const isLoose = determiner === 'a' || (determiner === 'all' && /^(all|every|both)\b/i.test(text));
  if (isLoose && isDenied) {
    return new Objection(
      `"${text}" with "not" could mean none of them, or just some`,
      `Write "No ${noun.singular} …" or "At least one ${noun.singular} …".`,
    );
  }
  if (determiner === 'a' && /^any\b/i.test(text)) {
    return new Objection('"any" could mean one of them, or each', 'Write "at least one" or "each".');
  }
  if (names.length > 0 || (determiner !== 'bare' && determiner !== 'only')) return undefined;
  const isNarrowed = subject.conditions.length + scope.length > 0 || noun.where !== undefined;
  const isCreation = isNew({ conditions: conditions.map((part) => (part.type === 'not' ? part.condition : part)) });
  const isExistence = conditions[0]?.type === 'exists';
  if (determiner === 'only' ? isNarrowed : isCreation || isExistence || (isPlural && isNarrowed)) return undefined;
  return new Objection(
    `"${text}" does not say which ${noun.plural}`,
    'Begin with "All", "At least one", "No" or "The".',
  );
}
