import type { Account, CollectionName, Reason } from '../../model/check.js';

/** What a sentence, or a part of one, compiles to. */
export interface Claim {
  /** CEL expressions that must all hold. */
  parts: string[];
  reasons: Reason[];
  accounts: Account[];
}

/** A claim with one way to fail. */
export function claimOf(reason: Reason): Claim {
  return { parts: [reason.holds], reasons: [reason], accounts: [] };
}

export function allClaims(claims: readonly Claim[]): Claim {
  return {
    parts: claims.flatMap((claim) => claim.parts),
    reasons: claims.flatMap((claim) => claim.reasons),
    accounts: claims.flatMap((claim) => claim.accounts),
  };
}

/** Only the name, since a check must be plain data. */
export function nameOf({ clone, collection }: CollectionName): CollectionName {
  return { clone, collection };
}
