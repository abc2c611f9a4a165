import { type Condition, type Kind, partsOf } from './meaning.js';

/**
 * The bookkeeping fields that the conditions speak of. Writing one is no change to a record, but it can still be what
 * a sentence is about: "refunded" is a charge's running total.
 */
export function bookkeepingIn(conditions: readonly Condition[], kind: Kind): string[] {
  const spoken = conditions.flatMap(spokenFields);
  return (kind.definition.bookkeeping ?? []).filter((field) => spoken.includes(field));
}

function spokenFields(condition: Condition): string[] {
  switch (condition.type) {
    case 'fact':
      return condition.fields.map(({ field }) => field);
    case 'happened':
      return condition.field ? [condition.field] : [];
    case 'detailed':
      return spokenFields(condition.event);
    case 'became':
      return condition.condition.type === 'related'
        ? Object.keys(condition.condition.link.on)
        : spokenFields(condition.condition);
    default:
      return partsOf(condition).flatMap(spokenFields);
  }
}
