import type { Kind } from '../claims/meaning.js';
import { DetailRules } from './detail-rules.js';
import { LinkRules } from './link-rules.js';
import { NounRules } from './noun-rules.js';
import { PredicateRules } from './predicate-rules.js';

/** The grammar for one collection. Its parts refer to each other, and each rule is built when first needed. */
export class KindRules {
  readonly nouns: NounRules = new NounRules(this);
  readonly links: LinkRules = new LinkRules(this);
  readonly details: DetailRules = new DetailRules(this);
  readonly predicates: PredicateRules = new PredicateRules(this);

  constructor(
    readonly kind: Kind,
    /** The rules of every collection in the scenario, this one included. */
    readonly all: readonly KindRules[],
  ) {}
}
