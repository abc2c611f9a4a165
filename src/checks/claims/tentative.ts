import { anyOf, not } from '../cel/syntax.js';
import { about } from './fields.js';
import { type Condition, type Kind, partsOf } from './meaning.js';

/**
 * CEL for whether a record counts in the trial's favour. One in a tentative state, such as a message that is only
 * scheduled, does so just when the sentence names that state. It is `true` where there are no such states.
 */
export function isFirm({ vocabulary }: Kind, spoken: readonly Condition[], record: string): string {
  const unspoken = Object.values(vocabulary.states ?? {}).filter(
    ({ isTentative, holds }) => isTentative && !spoken.some((condition) => speaksOf(condition, holds)),
  );
  return unspoken.length === 0 ? 'true' : not(anyOf(unspoken.map(({ holds }) => about(record, holds))));
}

export function tentativeWords({ vocabulary }: Kind): string {
  const states = Object.entries(vocabulary.states ?? {});
  return states.flatMap(([word, { isTentative }]) => (isTentative ? word : [])).join(' or ');
}

function speaksOf(condition: Condition, cel: string): boolean {
  return condition.type === 'fact' ? condition.cel === cel : partsOf(condition).some((part) => speaksOf(part, cel));
}
