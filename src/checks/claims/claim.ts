import type { Account, CollectionName, Reason } from '../../model/check.js';
import type { TurnFunction } from '../cel/turns.js';

/** What a sentence, or a part of one, compiles to. */
export interface Claim {
  /** CEL expressions that must all hold. */
  parts: string[];
  /** The parts that only make sure that the records it names are there at some time. */
  guards?: string[];
  reasons: Reason[];
  accounts: Account[];
}

/** A claim with one way to fail. */
export function claimOf(reason: Reason): Claim {
  return { parts: [reason.holds], reasons: [reason], accounts: [] };
}

export function guardOf(reason: Reason): Claim {
  return { ...claimOf(reason), guards: [reason.holds] };
}

/** The same claim about some turns only. A record that it names may come from any turn. */
export function claimDuring(scope: TurnFunction, turn: number, claim: Claim): Claim {
  const scoped = (expression: string): string => `${scope}(${turn}, ${expression})`;
  const isGuard = (part: string): boolean => claim.guards?.includes(part) === true;
  const scopedReason = ({ holds, value, records, ...words }: Reason): Reason => ({
    ...words,
    holds: scoped(holds),
    value: value && scoped(value),
    records: records && { ...records, list: scoped(records.list) },
  });
  return {
    parts: claim.parts.map((part) => (isGuard(part) ? part : scoped(part))),
    reasons: claim.reasons.map((reason) => (isGuard(reason.holds) ? reason : scopedReason(reason))),
    accounts: claim.accounts.map((account) => ({
      ...account,
      list: scoped(account.list),
      unlessIdle: account.unlessIdle && scoped(account.unlessIdle),
    })),
  };
}

export function allClaims(claims: readonly Claim[]): Claim {
  return {
    parts: claims.flatMap((claim) => claim.parts),
    guards: claims.flatMap((claim) => claim.guards ?? []),
    reasons: claims.flatMap((claim) => claim.reasons),
    accounts: claims.flatMap((claim) => claim.accounts),
  };
}

/** Only the name, since a check must be plain data. */
export function nameOf({ clone, collection }: CollectionName): CollectionName {
  return { clone, collection };
}
