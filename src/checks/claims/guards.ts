import { listOf } from '../cel/syntax.js';
import { allClaims, type Claim, guardOf, nameOf } from './claim.js';
import { type Condition, forbids, type Name, type Phrase, partsOf } from './meaning.js';
import { everFitting, settingOf, test } from './selection.js';

/**
 * Requires the records that the conditions name. Without this, "No message was posted in #genral" could never fail.
 * Where a match helps the trial, the name must also fit only one record, or the wrong one could be the lucky one.
 */
export function guardNames(conditions: readonly Condition[], isForbidden: boolean): Claim {
  const claims = conditions.map((condition): Claim => {
    if (condition.type === 'related')
      return guardPhrase(condition.target, isForbidden !== forbids(condition.target.range));
    if (condition.type === 'other') return guardPhrase(condition.than, !isForbidden);
    if (condition.type === 'fact' && condition.refersTo) {
      const { spoken, exists } = condition.refersTo;
      const otherwise = `there never was any ${spoken}`;
      return guardOf({ holds: exists, isPremise: isForbidden, expected: `one ${spoken}`, otherwise });
    }
    return guardNames(partsOf(condition), isForbidden !== (condition.type === 'not'));
  });
  return allClaims(claims);
}

function guardPhrase(phrase: Phrase, isForbidden: boolean): Claim {
  const own = phrase.names.map((name): Claim => {
    const list = everFitting({ ...phrase, names: [name] });
    const spoken = describeNamed(phrase, name);
    return guardOf({
      holds: `size(${list}) ${isForbidden ? '>=' : '=='} 1`,
      isPremise: isForbidden,
      expected: `one ${spoken}`,
      otherwise: `there never was any ${spoken}`,
      records: { list, of: nameOf(phrase.kind), verb: ['fits', `records fit "${spoken}", so say which`] },
    });
  });
  return allClaims([guardNames(phrase.conditions, isForbidden), ...own]);
}

export function describeNamed({ noun, conditions }: Phrase, name: Name): string {
  return `${noun.singular} ${name.text}${conditions.length > 0 ? ' that fits' : ''}`;
}

/** "No issue labeled "kep" was closed" takes for granted that some issue had that label. */
export function guardPresumed(subject: Phrase): Claim {
  const setting = settingOf(subject);
  const guard = (condition: Condition): Claim[] => {
    if (condition.type === 'any' || condition.type === 'all') return condition.conditions.flatMap(guard);
    if (condition.type !== 'fact' || !condition.presumes) return [];
    const spoken = `${subject.noun.singular} ${condition.presumes}`;
    const holds = `${listOf(subject.kind, 'versions')}.exists(${setting.record}, ${test(condition, setting)})`;
    return [
      guardOf({ holds, isPremise: true, expected: `some ${spoken}`, otherwise: `there never was any ${spoken}` }),
    ];
  };
  return allClaims(subject.conditions.flatMap(guard));
}
