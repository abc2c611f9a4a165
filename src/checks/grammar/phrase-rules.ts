import type { Noun } from '../../model/vocabulary.js';
import { anyFact, equalsFact, namedFact } from '../claims/fields.js';
import {
  type Condition,
  CREATED,
  type Determiner,
  type Fact,
  joined,
  type Kind,
  type Name,
  negated,
  type Phrase,
  type Range,
  SOME,
} from '../claims/meaning.js';
import {
  CONTAINING,
  type FieldRules,
  fieldRules,
  fieldWithoutValue,
  fieldWithValue,
  mentionsFact,
  moneyFact,
  spellingsOf,
  textsRule,
  valueBeforeField,
} from './field-rules.js';
import {
  CHANGE_VERBS,
  cloneWords,
  creationVerbs,
  deletionVerbs,
  generalVerbs,
  isParticiple,
  linksBetween,
  ownWords,
  spokenFields,
  stateFact,
  withoutCreationVerb,
} from './lexicon.js';
import { money } from './money.js';
import { PredicateRules } from './predicate-rules.js';
import { comparison, count, wholeNumber } from './quantities.js';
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
  type Series,
  sequence,
  series,
  table,
  words,
} from './rule.js';
import { isPlainWord, nameOf, titleOf, value } from './values.js';

type Opening = [Determiner, Range];

/** A condition, with the words that led to it: "in", "assigned to". */
export interface Led {
  lead: string;
  condition: Condition;
}

const ANYWHERE: Fact = { type: 'fact', cel: 'true', fields: [], isFixed: true };
const OTHER_THAN = words('other than', 'except', 'except for', 'besides', 'apart from');
/** After these, an ordinary word is not taken for a name: "posted in English". */
const LOOSE_LEADS = new Set(['in', 'on', 'to', 'for', 'of', 'at', 'with']);

const opening: Rule<Opening> = either<Opening>(
  nothing(['bare', SOME]),
  meaning(['a', SOME], 'a', 'an', 'any', 'some'),
  meaning(['the', SOME], 'the'),
  meaning(['only', SOME], 'only', 'only the'),
  meaning(['all', SOME], 'all', 'each', 'every', 'all the', 'all of the', 'each of the'),
  meaning(['all', { least: 2, most: 2 }], 'both', 'both of the'),
  after(words('all', 'the', 'all the'), wholeNumber).map((number) =>
    number > 0 ? ['all', { least: number, most: number }] : undefined,
  ),
  sequence(count, maybe('of the')).map(([range]) => ['count', range]),
);

/** The rules for noun phrases about one collection. Each is built when a sentence first needs it. */
export class PhraseRules {
  readonly predicates: PredicateRules = new PredicateRules(this);

  constructor(
    readonly kind: Kind,
    /** The rules of every collection in the scenario, this one included. */
    private readonly all: readonly PhraseRules[],
  ) {}

  readonly field: Rule<FieldRules> = lazy(() =>
    table(
      spokenFields(this.kind).flatMap(([word, spoken]) =>
        spellingsOf(word).map((text) => [text, { word, spoken }] as const),
      ),
    ).map(({ word, spoken }) => fieldRules(this.kind, word, spoken)),
  );

  /** A state as it is now. One that names a transition ("reopened") must also have been entered in the trial. */
  readonly state: Rule<Condition> = lazy(() =>
    table(Object.entries(this.kind.vocabulary.states ?? {})).map((state): Condition => {
      const fact = stateFact(state);
      return state.from
        ? { type: 'all', conditions: [fact, { type: 'became', condition: fact, from: state.from }], isOneThought: true }
        : fact;
    }),
  );

  /** A state that the trial put a record in. */
  readonly transition: Rule<Condition> = lazy(() =>
    table(Object.entries(this.kind.vocabulary.states ?? {})).map((state, text) =>
      isParticiple(text()) || state.from
        ? {
            type: 'became',
            condition: stateFact(state),
            from: state.from,
            repeatedBy: state.repeats ? state.fields : undefined,
          }
        : new Objection(`"${text()}" is not something that is done`, `For the final state, write "is ${text()}".`),
    ),
  );

  readonly text: Rule<Condition> = lazy(() => {
    const { textFields = [] } = this.kind.vocabulary;
    const texts = after(
      maybe('the text', 'the word', 'the words', 'the phrase'),
      textsRule((text) => mentionsFact(this.kind, textFields, text)),
    );
    return textFields.length > 0 ? texts : either();
  });

  private readonly noun: Rule<[Noun, boolean]> = lazy(() =>
    prefer(
      table(this.kind.vocabulary.nouns.map((noun) => [noun.singular, [noun, false] as [Noun, boolean]])),
      table(this.kind.vocabulary.nouns.map((noun) => [noun.plural, [noun, true] as [Noun, boolean]])),
    ),
  );

  private readonly adjective: Rule<Condition> = lazy(() => {
    const { kind } = this;
    const amount = this.amountField();
    return prefer<Condition>(
      this.state,
      meaning(CREATED, 'new', ...creationVerbs(kind).map((verb) => `newly ${verb}`), 'created'),
      after(words('newly'), this.transition),
      meaning({ type: 'exists', time: 'start' }, 'existing', 'pre-existing', 'preexisting'),
      meaning({ type: 'happened', event: 'deleted' }, ...deletionVerbs(kind)),
      meaning({ type: 'happened', event: 'changed' }, ...generalVerbs(kind, CHANGE_VERBS)),
      meaning(ANYWHERE, ...cloneWords(kind.clone)),
      amount ? money.quiet().map((sum) => moneyFact(kind, amount, '==', sum)) : either(),
    );
  });

  private readonly nameAfterNoun: Rule<Name> = lazy(() => {
    const taken = ownWords(
      this.kind,
      this.all.map((rules) => rules.kind),
    );
    return value.map((found) => (taken.has(found.word) ? undefined : nameOf(this.kind, found, true)));
  });

  private readonly nameAlone: Rule<Name> = lazy(() =>
    value.map((found) => (isPlainWord(found) ? undefined : nameOf(this.kind, found, false))),
  );

  private readonly title: Rule<Fact> = lazy(() =>
    after(words('named', 'titled', 'called', 'entitled'), value).map((found, text) => {
      const name = titleOf(this.kind, found);
      if (!name || name instanceof Objection) return name;
      return { ...namedFact(this.kind, [name]), name, presumes: text() };
    }),
  );

  /** Everything up to the noun, and the names that go with it. */
  private readonly head: Rule<Phrase> = lazy(() => {
    const names = series(this.nameAfterNoun);
    const core = either<[[Noun, boolean], Series<Name> | null]>(
      sequence(this.noun, optional(names)),
      sequence(series(this.nameAlone), this.noun).map(([before, noun]) => [noun, before]),
    );
    return sequence(opening, many(this.adjective), core).map(
      ([[determiner, range], adjectives, [[noun, isPlural], named]], text) => {
        const phrase = { ...this.unnamed(text()), noun, isPlural, determiner, range };
        const conditions = adjectives.filter((adjective) => adjective !== ANYWHERE);
        if (!named) return { ...phrase, conditions };
        if (determiner !== 'count' && determiner !== 'a')
          return { ...phrase, conditions, names: named.items, joint: named.joint };
        // `No "wip" label exists` names no record that has to be there.
        const isByName = named.items.every(({ values }) =>
          values.every(({ field }) => field === this.kind.vocabulary.nameField),
        );
        if (!isByName || named.joint === 'and') return undefined;
        return {
          ...phrase,
          conditions: [
            ...conditions,
            { ...namedFact(this.kind, named.items), presumes: `named ${named.items[0]?.text}` },
          ],
        };
      },
    );
  });

  /** A phrase with its noun. */
  readonly phrase: Rule<Phrase> = lazy(() =>
    sequence(this.head, this.modifiers).map(([head, modifiers], text) =>
      withTitleAsName({ ...head, conditions: [...head.conditions, ...modifiers], text: text() }),
    ),
  );

  /** Records that are given by name alone, perhaps with what they are in: "#12 in acme/app". */
  readonly named: Rule<Phrase> = lazy(() => {
    const alone = series(this.nameAlone).map(({ items, joint }, text) => ({
      ...this.unnamed(text()),
      names: items,
      joint,
    }));
    const titled = sequence(this.head, optional(this.title)).map(([head, title], text) => {
      const names = title?.name ? [...head.names, title.name] : head.names;
      const isNamed = names.length > 0 && !(title && head.names.length > 0) && head.determiner !== 'count';
      return isNamed && head.determiner !== 'all' && head.determiner !== 'only'
        ? { ...head, names, text: text() }
        : undefined;
    });
    const within = this.linked.map(({ lead, condition }) =>
      lead === 'in' && condition.type === 'related' && condition.target.names.length > 0 ? condition : undefined,
    );
    return either(alone, titled).chain((phrase) =>
      optional(within)
        .longest()
        .map((place) => (place ? { ...phrase, conditions: [...phrase.conditions, place] } : phrase)),
    );
  });

  /** What a link leads to. */
  private target(lead: string): Rule<Phrase> {
    const word = this.nameAfterNoun.map((name, text) =>
      LOOSE_LEADS.has(lead) ? undefined : { ...this.unnamed(text()), names: [name] },
    );
    const unnamed = this.phrase.map((phrase) => {
      if (
        phrase.names.length > 0 ||
        (!phrase.isPlural && phrase.conditions.some((part) => part.type === 'fact' && part.name))
      )
        return undefined;
      const isAny = phrase.determiner === 'a' || (phrase.determiner === 'bare' && phrase.isPlural);
      if (isAny || (phrase.determiner === 'the' && phrase.conditions.includes(CREATED))) return phrase;
      const { singular } = phrase.noun;
      return new Objection(
        `"${lead} ${phrase.text}" does not say which ${singular}`,
        `Name the ${singular}, or make it the subject: "Each ${singular} has …".`,
      );
    });
    const named = prefer(this.named, word).map((phrase) =>
      phrase.joint === 'and'
        ? new Objection(
            `"${lead} ${phrase.text}" could mean each of them or all of them together`,
            'Write one criterion for each, or use "or".',
          )
        : phrase,
    );
    return either(named, unnamed);
  }

  /** "In #general", "assigned to dana". */
  private readonly linked: Rule<Led> = lazy(() =>
    either(
      ...this.all.flatMap((other) =>
        linksBetween(this.kind, other.kind).map((link) =>
          words(...link.words.map((word) => withoutCreationVerb(this.kind, word))).chain((lead) =>
            other
              .target(lead)
              .map((target): Led => ({ lead, condition: { type: 'related', link, direction: 'forward', target } })),
          ),
        ),
      ),
    ),
  );

  /** A link, a field's phrase, a title or an amount, which may stand after a noun or after "is". */
  readonly led: Rule<Led> = lazy(() => {
    const { kind } = this;
    const leading = (lead: string, rule: Rule<Condition>): Rule<Led> => rule.map((condition) => ({ lead, condition }));
    const phrases = spokenFields(kind).flatMap(([word, spoken]) =>
      (spoken.phrases ?? []).map((phrase) => [withoutCreationVerb(kind, phrase), { word, spoken }] as const),
    );
    const byPhrase = table(phrases.map(([lead, field]) => [lead, { lead, ...field }] as const)).chain(
      ({ lead, word, spoken }) =>
        leading(
          lead,
          after(
            isParticiple(lead) && !lead.includes(' ') ? maybe('as', 'with') : nothing(null),
            fieldRules(kind, word, spoken).value,
          ),
        ),
    );
    const amount = this.amountField();
    const sum = sequence(maybe('of', 'for'), optional(comparison), money).map(([lead, operator, found]) =>
      amount && (lead || operator) ? moneyFact(kind, amount, operator ?? '==', found) : undefined,
    );
    return prefer(
      leading('in', after(words('in', 'on', 'to'), meaning(ANYWHERE, ...cloneWords(kind.clone)))),
      this.linked,
      byPhrase,
      leading('titled', this.title),
      amount ? leading('of', sum) : either(),
    );
  });

  /** Records that link to this one: "at least 2 new messages". */
  readonly owned: Rule<Condition> = lazy(() =>
    either(
      ...this.all.flatMap((other) =>
        linksBetween(other.kind, this.kind).map((link) =>
          other.phrase.longest().map((target): Condition | undefined => {
            const { determiner, isPlural, names } = target;
            const isCounted = determiner === 'count' || determiner === 'a' || (determiner === 'bare' && isPlural);
            // A name here describes what is sought, and need not exist.
            const conditions =
              names.length > 0 ? [namedFact(other.kind, names), ...target.conditions] : target.conditions;
            if (!isCounted && (names.length !== 1 || determiner === 'all' || determiner === 'only')) return undefined;
            return { type: 'related', link, direction: 'backward', target: { ...target, names: [], conditions } };
          }),
        ),
      ),
    ),
  );

  /** What follows "has" or "with". */
  readonly possession: Rule<Condition> = lazy(() => {
    const before = spokenFields(this.kind).map(([word, spoken]) => valueBeforeField(this.kind, word, spoken));
    const withValue = prefer(fieldWithValue(this.field), ...before);
    const lacking = after(words('no'), withValue).map(negated);
    return prefer(withValue, lacking, this.owned, fieldWithoutValue(this.kind, this.field));
  });

  /** `with "X"`: X is an item of one of its lists, such as a label, or is in its text. */
  private readonly marked: Rule<Condition> = lazy(() => {
    const { kind } = this;
    const lists = spokenFields(kind).filter(([, spoken]) => spoken.kind === 'list');
    const { textFields = [], nameField } = kind.vocabulary;
    const texts = [...new Set([...(nameField ? [nameField] : []), ...textFields])];
    const rule = textsRule((text) => ({
      ...anyFact([
        ...lists.map(([, { field }]) => equalsFact(kind, field, text)),
        ...texts.map((path) => mentionsFact(kind, [path], text)),
      ]),
      presumes: `with "${text}"`,
    }));
    return lists.length + texts.length > 0 ? rule.quiet() : either();
  });

  readonly otherThan: Rule<Condition> = lazy(() =>
    after(
      sequence(maybe(','), OTHER_THAN),
      prefer(
        this.named,
        this.nameAfterNoun.map((name, text) => ({ ...this.unnamed(text()), names: [name] })),
      ),
    ).map((than) => ({ type: 'other', than })),
  );

  /** What may follow a noun, or a verb of creation, to narrow it. */
  readonly detail: Rule<Condition> = lazy(() => {
    // `with a comment containing "X"`: the words belong to the nearest noun.
    const having = prefer(this.possession, this.marked);
    const led = this.led.map(({ condition }) => condition);
    const containing = after(CONTAINING, this.text);
    return prefer(
      led,
      containing,
      after(
        words('with', 'having'),
        series(having).map(({ items, joint }) => joined(items, joint)),
      ).longest(),
      after(words('without'), having.longest()).map(denied),
      after(words('not'), either(led, containing)).map(denied),
      after(words('outside', 'outside of'), this.place.map(negated)),
      this.otherThan,
    );
  });

  /** The named record that this one is in or on, after "outside" or "deleted from". */
  readonly place: Rule<Condition> = lazy(() =>
    either(
      ...this.all.flatMap((other) =>
        linksBetween(this.kind, other.kind)
          .filter((link) => link.words.includes('in') || link.words.includes('on'))
          .map((link) =>
            other.named.map((target): Condition => ({ type: 'related', link, direction: 'forward', target })),
          ),
      ),
    ),
  );

  private readonly modifiers: Rule<Condition[]> = lazy(() => {
    const verb = words(...creationVerbs(this.kind));
    const author = after(verb, this.led).map(({ lead, condition }) => (lead === 'by' ? condition : undefined));
    const relative = after(words('that', 'which', 'who'), this.predicates.one).map(({ conditions, scope }) =>
      joined([...conditions, ...scope], 'and'),
    );
    const whose = after(words('whose'), this.predicates.aboutField).map(({ conditions }) => joined(conditions, 'and'));
    return this.narrowing(prefer(this.detail, author, relative, whose));
  });

  readonly details: Rule<Condition[]> = lazy(() => this.narrowing(this.detail));

  private narrowing(one: Rule<Condition>): Rule<Condition[]> {
    return optional(sequence(one, many(after(maybe('and'), one)))).map((found) =>
      found ? [found[0], ...found[1]] : [],
    );
  }

  private unnamed(text: string): Phrase {
    const { kind } = this;
    const { singular = kind.collection, plural = kind.collection } = kind.vocabulary.nouns[0] ?? {};
    const noun = { singular, plural, where: kind.vocabulary.nouns[0]?.where };
    return {
      kind,
      noun,
      isPlural: false,
      determiner: 'bare',
      range: SOME,
      names: [],
      joint: null,
      conditions: [],
      text,
    };
  }

  /** The field that "a refund of $20" is about. */
  private amountField(): string | undefined {
    const fields = spokenFields(this.kind).filter(([, spoken]) => spoken.kind === 'money');
    const paths = new Set(fields.map(([, { field }]) => field));
    return (paths.size === 1 ? fields[0] : fields.find(([word]) => word === 'amount'))?.[1].field;
  }
}

/** `The issue titled "X"` names one record, as "Issue #12" does. */
function withTitleAsName(phrase: Phrase): Phrase {
  const { determiner, isPlural, names, conditions } = phrase;
  if (isPlural || names.length > 0 || determiner === 'count' || determiner === 'a' || determiner === 'all')
    return phrase;
  const title = conditions.find(
    (condition): condition is Fact => condition.type === 'fact' && condition.name !== undefined,
  );
  return title?.name
    ? { ...phrase, names: [title.name], conditions: conditions.filter((other) => other !== title) }
    : phrase;
}

/** Negates what was said, unless that would be ambiguous. */
export function denied(condition: Condition, text: () => string): Condition | Objection {
  if (condition.type !== 'all' || condition.isOneThought) return negated(condition);
  return new Objection(
    `"${text()}" could mean neither of them, or not both`,
    'Use "or" for neither, or write one criterion for each.',
  );
}
