import { anyFact, equalsFact } from '../claims/fields.js';
import { ANYWHERE, type Condition, joined, negated } from '../claims/meaning.js';
import { denied, inOnePlace, several } from './conditions.js';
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
import type { KindRules } from './kind-rules.js';
import { amountField, cloneWords, creationVerbs, isParticiple, spokenFields, withoutCreationVerb } from './lexicon.js';
import { money } from './money.js';
import { comparison } from './quantities.js';
import {
  after,
  either,
  lazy,
  many,
  maybe,
  meaning,
  optional,
  prefer,
  type Rule,
  sequence,
  table,
  words,
} from './rule.js';

/** A condition, with the words that led to it: "in", "assigned to". */
export interface Led {
  lead: string;
  condition: Condition;
}

const OTHER_THAN = sequence(maybe(','), words('other than', 'except', 'except for', 'besides', 'apart from'));

function leading(lead: string, rule: Rule<Condition>): Rule<Led> {
  return rule.map((condition) => ({ lead, condition }));
}

/** Any number of them, with or without "and". */
function narrowing(one: Rule<Condition>): Rule<Condition[]> {
  return optional(sequence(one, many(after(maybe('and'), one))))
    .map((found) => (found ? [found[0], ...found[1]] : []))
    .map(inOnePlace);
}

/** The rules for the words that describe one collection's records: their fields, text and places. */
export class DetailRules {
  constructor(private readonly rules: KindRules) {}

  readonly field: Rule<FieldRules> = lazy(() => {
    const { kind } = this.rules;
    const entries = spokenFields(kind).flatMap(([word, spoken]) =>
      spellingsOf(word).map((spelling) => [spelling, { word, spoken }] as const),
    );
    return table(entries).map(({ word, spoken }) => fieldRules(kind, word, spoken));
  });

  /** What follows "containing". */
  readonly text: Rule<Condition> = lazy(() => {
    const { kind } = this.rules;
    const { textFields = [] } = kind.vocabulary;
    const texts = textsRule((text) => mentionsFact(kind, textFields, text));
    return textFields.length > 0 ? after(maybe('the text', 'the word', 'the words', 'the phrase'), texts) : either();
  });

  /** `labeled "bug"`, "assigned to dana". */
  private readonly fieldPhrase: Rule<Led> = lazy(() => {
    const { kind } = this.rules;
    const entries = spokenFields(kind).flatMap(([word, spoken]) =>
      (spoken.phrases ?? []).map((phrase) => {
        const lead = withoutCreationVerb(kind, phrase);
        return [lead, { lead, word, spoken }] as const;
      }),
    );
    return table(entries).chain(({ lead, word, spoken }) => {
      const { value } = fieldRules(kind, word, spoken);
      const isOneVerb = isParticiple(lead) && !lead.includes(' ');
      return leading(lead, isOneVerb ? after(maybe('as', 'with'), value) : value);
    });
  });

  /** "Of $20", "over $100". */
  private readonly amount: Rule<Condition> = lazy(() => {
    const { kind } = this.rules;
    const field = amountField(kind);
    if (!field) return either();
    const lead = either(after(words('of', 'for'), optional(comparison)), comparison);
    return sequence(lead, money).map(([operator, sum]) => moneyFact(kind, field, operator ?? '==', sum));
  });

  /** A link, a field's phrase, a title or an amount. These may stand after a noun or after "is". */
  readonly led: Rule<Led> = lazy(() => {
    const { kind, links, nouns } = this.rules;
    return prefer<Led>(
      leading('in', after(words('in', 'on', 'to'), meaning(ANYWHERE, ...cloneWords(kind.clone)))),
      links.forward,
      this.fieldPhrase,
      leading('titled', nouns.title),
      leading('of', this.amount),
    );
  });

  /** What follows "has" or "with". */
  readonly possession: Rule<Condition> = lazy(() => {
    const { kind, links } = this.rules;
    const valueFirst = spokenFields(kind).map(([word, spoken]) => valueBeforeField(kind, word, spoken));
    const withValue = prefer(fieldWithValue(this.field), ...valueFirst);
    const lacking = after(words('no'), withValue).map(denied);
    return prefer<Condition>(withValue, lacking, links.backward, fieldWithoutValue(kind, this.field));
  });

  /** `with "X"`: X is an item of one of its lists, such as a label, or is in its text. */
  private readonly marked: Rule<Condition> = lazy(() => {
    const { kind } = this.rules;
    const { textFields = [], nameField } = kind.vocabulary;
    const lists = spokenFields(kind).filter(([, spoken]) => spoken.kind === 'list');
    const texts = [...new Set([...(nameField ? [nameField] : []), ...textFields])];
    const rule = textsRule((text) => {
      const items = lists.map(([, { field }]) => equalsFact(kind, field, text));
      const parts = texts.map((path) => mentionsFact(kind, [path], text));
      return { ...anyFact([...items, ...parts]), presumes: `with "${text}"` };
    });
    return lists.length + texts.length > 0 ? rule.quiet() : either();
  });

  readonly otherThan: Rule<Condition> = lazy(() =>
    after(OTHER_THAN, this.rules.nouns.namedLoosely).map((than) => ({ type: 'other', than })),
  );

  private readonly one: Rule<Condition> = lazy(() => {
    const plain = either(
      this.led.map(({ condition }) => condition),
      after(CONTAINING, this.text),
    );
    // In `with a comment containing "X"`, the words belong to the nearest noun.
    const having = prefer(several(this.possession), this.marked).longest();
    return prefer(
      plain,
      after(words('with', 'having'), having),
      after(words('without'), having).map(denied),
      after(words('not'), plain).map(denied),
      after(words('outside', 'outside of'), this.rules.links.place).map(negated),
      this.otherThan,
    );
  });

  /** What may follow "was created" or "exists". */
  readonly afterVerb: Rule<Condition[]> = lazy(() => narrowing(this.one));

  readonly afterNoun: Rule<Condition[]> = lazy(() => {
    const { kind, predicates } = this.rules;
    // "Issues created by dana" says whose they are, and not that they are new.
    const author = after(words(...creationVerbs(kind)), this.led).map(({ lead, condition }) =>
      lead === 'by' ? condition : undefined,
    );
    const relative = either(
      after(words('that', 'which', 'who'), predicates.one),
      after(words('whose'), predicates.aboutField),
    );
    const clause = relative.map(({ conditions, scope }) => joined([...conditions, ...scope], 'and'));
    return narrowing(prefer(this.one, author, clause));
  });
}
