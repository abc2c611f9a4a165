import { type Condition, joined, negated } from '../claims/meaning.js';
import { Objection, type Rule, series } from './rule.js';

/** One or more, with "and" or "or". */
export function several(one: Rule<Condition>): Rule<Condition> {
  return series(one).map(({ items, joint }) => joined(items, joint));
}

/** Conditions that were said without an "and" between them. */
export function together(first: Condition, rest: Condition[]): Condition {
  return rest.length > 0 ? { type: 'all', conditions: [first, ...rest], isOneThought: true } : first;
}

/** Negates what was said, unless that would be ambiguous. */
export function denied(condition: Condition, text: () => string): Condition | Objection {
  if (condition.type !== 'all' || condition.isOneThought) return negated(condition);
  return new Objection(
    `"${text()}" could mean neither of them, or not both`,
    'Use "or" for neither, or write one criterion for each.',
  );
}

/** No message is "in #a and in #b", so a criterion that forbids one could never fail. */
export function inOnePlace(conditions: Condition[], text: () => string): Condition[] | Objection {
  const links = conditions.flatMap((part) =>
    part.type === 'related' && part.direction === 'forward' ? part.link : [],
  );
  if (new Set(links).size === links.length) return conditions;
  return new Objection(
    `"${text()}" could mean each of them or all of them together`,
    'Write one criterion for each, or use "or".',
  );
}
