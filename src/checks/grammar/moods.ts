import { after, either, maybe, meaning, nothing, type Rule, sequence, words } from './rule.js';

/** What a verb's helpers say: "is still", "was never", "does not". */
export interface Mood {
  isNegated: boolean;
  isUnchanged: boolean;
}

export const PLAIN: Mood = { isNegated: false, isUnchanged: false };
export const NOT: Mood = { isNegated: true, isUnchanged: false };
export const STILL: Mood = { isNegated: false, isUnchanged: true };

const adverb = either(nothing(PLAIN), meaning(PLAIN, 'now'), meaning(STILL, 'still'), meaning(NOT, 'no longer'));

export const PRESENT: Rule<Mood> = either(
  after(words('is', 'are'), either(adverb, meaning(NOT, 'not', 'still not'))),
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
  const helper = either(meaning(NOT, 'does not', 'do not', 'should not', 'must not'), meaning(PLAIN, 'should', 'must'));
  const finite = sequence(adverb, words(...forms.flat()));
  const helped = sequence(helper, words(...forms.map(([, plural]) => plural)));
  return either(finite, helped).map(([mood]) => mood);
}

export const CONTAINS = conjugated(['contains', 'contain'], ['mentions', 'mention'], ['includes', 'include']);
