import { literal } from '../cel/syntax.js';
import { fieldFact, topField } from '../claims/fields.js';
import { type Condition, CREATED, EXISTS, isNew, joined, negated, type Predicate } from '../claims/meaning.js';
import type { FieldRules } from './field-rules.js';
import { CHANGE_VERBS, creationVerbs, deletionVerbs, generalVerbs, isParticiple } from './lexicon.js';
import { denied, type PhraseRules } from './phrase-rules.js';
import {
  after,
  either,
  lazy,
  many,
  maybe,
  meaning,
  nothing,
  Objection,
  optional,
  prefer,
  type Rule,
  sequence,
  series,
  words,
} from './rule.js';
import { quoted } from './values.js';

/** What the verb's helpers say: "is still", "was never", "does not". */
interface Mood {
  isNegated: boolean;
  isUnchanged: boolean;
}

const PLAIN: Mood = { isNegated: false, isUnchanged: false };
const NOT: Mood = { isNegated: true, isUnchanged: false };
const STILL: Mood = { isNegated: false, isUnchanged: true };
const IS: Predicate['verb'] = ['is', 'are'];
const WAS: Predicate['verb'] = ['was', 'were'];
const DOES: Predicate['verb'] = ['does', 'do'];
const CHANGED: Condition = { type: 'happened', event: 'changed' };
const UNCHANGED = ['unchanged', 'unmodified', 'untouched'];

export const EXISTING: Predicate = { conditions: [EXISTS], scope: [], isUnchanged: false, verb: DOES };

export const PRESENT: Rule<Mood> = either(
  after(
    words('is', 'are'),
    either(
      nothing(PLAIN),
      meaning(PLAIN, 'now'),
      meaning(STILL, 'still'),
      meaning(NOT, 'not', 'no longer', 'still not'),
    ),
  ),
  after(
    words('should', 'must'),
    either(meaning(PLAIN, 'be'), meaning(NOT, 'not be'), meaning(STILL, 'still be', 'remain', 'stay')),
  ),
  after(maybe('still'), meaning(STILL, 'remain', 'remains', 'remained', 'stay', 'stays', 'stayed')),
  after(words('is', 'are', 'was', 'were'), meaning(STILL, 'left', 'kept')),
);

export const PAST: Rule<Mood> = either(
  after(words('was', 'were'), either(nothing(PLAIN), meaning(NOT, 'not', 'never'))),
  after(words('has', 'have'), either(meaning(PLAIN, 'been'), meaning(NOT, 'not been', 'never been'))),
  meaning(PLAIN, 'got', 'gets', 'get'),
);

/** A verb such as "contains", in each mood. */
export function conjugated(...forms: [singular: string, plural: string][]): Rule<Mood> {
  const finite = words(...forms.flat());
  const bare = words(...forms.map(([, plural]) => plural));
  const lead = either(nothing(PLAIN), meaning(PLAIN, 'now'), meaning(STILL, 'still'), meaning(NOT, 'no longer'));
  const helper = either(meaning(NOT, 'does not', 'do not', 'should not', 'must not'), meaning(PLAIN, 'should', 'must'));
  return either(sequence(lead, finite), sequence(helper, bare)).map(([mood]) => mood);
}

export const CONTAINS = conjugated(['contains', 'contain'], ['mentions', 'mention'], ['includes', 'include']);
const HAS = conjugated(['has', 'have']);
const EXIST = conjugated(['exists', 'exist']);

function said(mood: Rule<Mood>, what: Rule<Condition>, verb: Predicate['verb']): Rule<Predicate> {
  return sequence(mood, what).map(([{ isNegated, isUnchanged }, affirmed], text) => {
    const condition = isNegated ? denied(affirmed, text) : affirmed;
    if (condition instanceof Objection) return condition;
    return {
      conditions: condition.type === 'all' ? condition.conditions : [condition],
      scope: [],
      isUnchanged,
      isDenied: isNegated,
      verb,
    };
  });
}

function several(one: Rule<Condition>): Rule<Condition> {
  return series(one).map(({ items, joint }) => joined(items, joint));
}

function detailed(event: Condition, details: Condition[]): Condition {
  return details.length > 0 ? { type: 'detailed', event, details } : event;
}

/** The rules for what is said of one collection's records. */
export class PredicateRules {
  constructor(private readonly phrases: PhraseRules) {}

  /** Creation, deletion or change. In the present tense the first two must have lasted. */
  private event(isLasting: boolean): Rule<Condition> {
    const { kind, details } = this.phrases;
    const creation = after(words(...creationVerbs(kind)), details);
    return either<Condition>(
      creation.map((found) => detailed({ ...CREATED, isLasting }, found)),
      meaning({ type: 'happened', event: 'deleted', isLasting }, ...deletionVerbs(kind)),
      meaning(CHANGED, ...generalVerbs(kind, [...CHANGE_VERBS, 'touched'])),
      meaning(negated(CHANGED), ...generalVerbs(kind, UNCHANGED)),
    );
  }

  /** "Closed with a comment", "merged into main". Not "closed by dana", as that link is to the author. */
  private readonly manner: Rule<Condition[]> = lazy(() => {
    const { led, owned } = this.phrases;
    const how = led.map(({ lead, condition }) => (lead === 'as' || lead === 'into' ? condition : undefined));
    const along = sequence(words('with', 'without'), owned).map(([lead, condition]) => {
      if (condition.type !== 'related') return undefined;
      const { target } = condition;
      const fresh = {
        ...condition,
        target: isNew(target) ? target : { ...target, conditions: [CREATED, ...target.conditions] },
      };
      return lead === 'with' ? fresh : negated(fresh);
    });
    return many(either(how, along));
  });

  /** "Were closed in acme/app" is about the issues in acme/app. */
  private readonly scope: Rule<Condition[]> = lazy(() => {
    const { led, otherThan } = this.phrases;
    const place = led.map(({ lead, condition }) => (lead === 'in' || lead === 'on' ? condition : undefined));
    return many(either(place, otherThan));
  });

  private scoped(rule: Rule<Predicate>): Rule<Predicate> {
    // Where the verb takes the same words as details, as "posted in #general" does, they are its own.
    const withScope = sequence(rule, this.scope).map(([predicate, scope]) =>
      scope.length > 0 &&
      !isNew(predicate) &&
      !predicate.conditions.some((part) => part.type === 'not' && isNew({ conditions: [part.condition] }))
        ? { ...predicate, scope }
        : undefined,
    );
    return prefer(rule, withScope);
  }

  private readonly done: Rule<Condition> = lazy(() => {
    const transition = sequence(this.phrases.transition, this.manner).map(([event, details]) =>
      detailed(event, details),
    );
    return either(this.event(false), transition);
  });

  private readonly past: Rule<Predicate> = lazy(() => {
    const given = this.phrases.led.map(({ lead, condition }): Condition | undefined => {
      if (!isParticiple(lead)) return undefined;
      const parts = condition.type === 'all' || condition.type === 'any' ? condition.conditions : [condition];
      return joined(
        parts.map((part) => ({ type: 'became', condition: part })),
        condition.type === 'any' ? 'or' : 'and',
      );
    });
    const marked = after(words('marked', 'marked as'), this.phrases.state).map((condition): Condition | undefined =>
      condition.type === 'fact' ? { type: 'became', condition } : undefined,
    );
    const removal = sequence(words(...deletionVerbs(this.phrases.kind)), words('from'), this.phrases.place).map(
      ([, , place]) => detailed({ type: 'happened', event: 'deleted' }, [place]),
    );
    return this.scoped(said(PAST, several(prefer(given, this.done, marked, removal)), WAS));
  });

  private readonly present: Rule<Predicate> = lazy(() => {
    const { state, led } = this.phrases;
    const inState = sequence(
      words('in', 'in the', 'in state', 'in status', 'marked', 'marked as', 'a', 'an'),
      either(state, state.inQuotes()),
      maybe('state', 'status'),
    );
    const withManner = sequence(state, this.manner).map(
      ([condition, details]): Condition =>
        details.length > 0 ? { type: 'all', conditions: [condition, ...details], isOneThought: true } : condition,
    );
    const complement = prefer(
      inState.map(([, condition]) => condition),
      led.map(({ condition }) => condition),
      either(withManner, this.event(true)),
      meaning(EXISTS, 'present'),
    );
    return this.scoped(said(PRESENT, several(complement), IS));
  });

  private readonly existence: Rule<Predicate> = lazy(() => {
    const mood = either(EXIST, after(maybe('still'), meaning(STILL, 'remain', 'remains', 'is left', 'are left')));
    const there = this.phrases.details.map(
      (details): Condition =>
        details.length > 0 ? { type: 'all', conditions: [EXISTS, ...details], isOneThought: true } : EXISTS,
    );
    return said(mood, there, DOES);
  });

  /** `title is "X"`, `amount is at least $5`, `body does not contain "X"`, `title was not changed`. */
  readonly aboutField: Rule<Predicate> = lazy(() => {
    const { field, state } = this.phrases;
    return prefer(
      field.chain((rules) => this.saidOfField(rules)),
      after(words('state', 'status'), said(PRESENT, several(either(state, state.inQuotes())), IS)),
    );
  });

  saidOfField({ spoken, value, part, isSet }: FieldRules): Rule<Predicate> {
    const changed: Condition = { type: 'happened', event: 'changed', field: topField(spoken.field) };
    const change = either<Condition>(meaning(changed, ...CHANGE_VERBS), meaning(negated(changed), ...UNCHANGED));
    // `The labels are "a" and "b"` would also say that there are no others.
    const one = value.map((condition) => (condition.type === 'all' ? undefined : condition));
    const setTo = after(words('set to', 'changed to', 'updated to'), one);
    const filled = either<Condition>(meaning(isSet, 'set'), meaning(negated(isSet), 'empty', 'blank', 'unset'));
    const edge = (method: string): Rule<Condition> =>
      quoted.map((text) =>
        spoken.kind === 'text'
          ? fieldFact(
              this.phrases.kind,
              spoken.field,
              (it) => `${it}.lowerAscii().${method}(${literal(text.toLowerCase())})`,
              true,
            )
          : undefined,
      );
    return either(
      said(PRESENT, either(one, setTo, filled, change), IS),
      said(
        PAST,
        either<Condition>(
          change,
          setTo.map((condition) => ({ type: 'became', condition })),
        ),
        WAS,
      ),
      said(conjugated(['equals', 'equal']), one, DOES),
      said(CONTAINS, part, DOES),
      said(conjugated(['starts with', 'start with'], ['begins with', 'begin with']), edge('startsWith'), DOES),
      said(conjugated(['ends with', 'end with']), edge('endsWith'), DOES),
    );
  }

  /** "Was closed" without its helper, after "The agent". */
  readonly verb: Rule<Condition> = lazy(() => either(this.event(false), this.phrases.transition));

  /** One verb with what follows it. */
  readonly one: Rule<Predicate> = lazy(() => {
    const { possession, text, owned } = this.phrases;
    const received = owned.map((condition) =>
      condition.type === 'related' && isNew(condition.target) ? condition : undefined,
    );
    return either(
      this.past,
      prefer(this.present, this.existence),
      this.scoped(said(HAS, several(possession), DOES)),
      said(either(meaning(PLAIN, 'received', 'got'), meaning(NOT, 'did not receive', 'did not get')), received, [
        'did',
        'did',
      ]),
      said(CONTAINS, prefer(text, owned), DOES),
    );
  });

  /** `is closed and has the label "done"`. */
  readonly all: Rule<Predicate> = lazy(() => {
    const first = either(this.one, after(maybe("'s"), this.aboutField));
    const more = after(
      sequence(maybe(','), words('and', 'but')),
      either(this.one, after(words('its', 'their'), this.aboutField)),
    );
    return sequence(first, many(more)).map(([head, rest]) => {
      if (rest.length === 0) return head;
      const parts = [head, ...rest];
      if (parts.some(({ scope }) => scope.length > 0)) return undefined;
      const conditions = parts.flatMap((part) => part.conditions);
      return { ...head, conditions, isUnchanged: parts.every((part) => part.isUnchanged), verb: ['fits', 'fit'] };
    });
  });

  /** What a count may be followed by when the verb is left out: "Zero messages sent to #general", "No new issues". */
  readonly verbless: Rule<Predicate> = lazy(() =>
    optional(this.scoped(said(nothing(PLAIN), several(this.done), WAS))).map(
      (predicate) => predicate ?? { conditions: [], scope: [], isUnchanged: false, verb: ['was found', 'were found'] },
    ),
  );
}
