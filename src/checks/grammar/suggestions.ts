import { nearest } from '../../model/nearest.js';
import type { Kind } from '../claims/meaning.js';
import { creationVerbs, isParticiple, spokenFields } from './lexicon.js';
import type { Token } from './tokens.js';

const MOST_KINDS = 2;
const LONGEST_COMPARED = 120;
const RUN_FORMS = [
  'The run exits successfully',
  'No errors occurred',
  'At most 10 tool calls were made',
  'The answer contains "…"',
];
const SAMPLE_VALUES = { text: '"…"', list: '"…"', number: '1', money: '$20.00', boolean: 'true' };

/** Sentences in the scenario's own nouns, nearest first. The caller keeps those that parse. */
export function formsNear(sentence: string, tokens: readonly Token[], kinds: readonly Kind[]): string[] {
  const nouns = kinds.flatMap((kind) => kind.vocabulary.nouns.map((noun) => ({ kind, noun })));
  const typed = ` ${tokens.map(({ word }) => word).join(' ')} `;
  const spoken = nouns.filter(({ noun }) =>
    [noun.singular, noun.plural].some((word) => typed.includes(` ${word.toLowerCase()} `)),
  );
  const chosen =
    spoken.length > 0
      ? spoken.slice(0, MOST_KINDS)
      : nouns.filter(({ kind, noun }) => noun === kind.vocabulary.nouns[0]);
  const forms = chosen.flatMap(({ kind, noun }) => {
    const isShared = nouns.some((other) => other.kind.clone !== kind.clone && other.noun.singular === noun.singular);
    const prefix = isShared ? `${kind.clone} ` : '';
    return formsOf(kind, prefix + noun.singular, prefix + noun.plural);
  });
  const all = spoken.length > 0 ? forms : [...forms, ...RUN_FORMS];
  const sharedWords = (form: string): number =>
    form.split(' ').filter((word) => typed.includes(` ${word.toLowerCase()} `)).length;
  return nearest(sentence.slice(0, LONGEST_COMPARED), all, all.length).sort((a, b) => sharedWords(b) - sharedWords(a));
}

function formsOf(kind: Kind, singular: string, plural: string): string[] {
  const article = /^[aeiou]/i.test(singular) ? 'An' : 'A';
  const { states = {}, nameField, textFields = [] } = kind.vocabulary;
  return [
    ...creationVerbs(kind).flatMap((verb) => [`Exactly 1 ${singular} was ${verb}`, `No ${plural} were ${verb}`]),
    `No ${plural} were modified`,
    `No ${plural} were deleted`,
    ...Object.keys(states).flatMap((state) => [
      `The ${singular} is ${state}`,
      `No ${plural} are ${state}`,
      `Exactly 2 ${plural} ${isParticiple(state) ? 'were' : 'are'} ${state}`,
    ]),
    ...(nameField ? [`${article} ${singular} named "…" exists`] : []),
    ...(textFields.length > 0 ? [`${article} new ${singular} contains "…"`] : []),
    ...spokenFields(kind).flatMap(([word, field]) => [
      `The ${singular} has the ${word} ${SAMPLE_VALUES[field.kind]}`,
      `No ${plural} have the ${word} ${SAMPLE_VALUES[field.kind]}`,
      ...Object.keys(field.kind === 'list' ? states : {}).map(
        (state) => `All ${plural} with the ${word} "…" are ${state}`,
      ),
    ]),
  ];
}
