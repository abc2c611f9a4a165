/** A `[D]` criterion, compiled to CEL. */
export interface ExpressionCheck {
  kind: 'expression';
  /** The sentence as the user wrote it, without its tag. */
  name: string;
  expression: string;
}

/** A `[P]` criterion, for the model judge. */
export interface JudgedCheck {
  kind: 'judged';
  name: string;
}

/** `side-effects: none`. It fails on any change that no other check accounts for. */
export interface SideEffectsCheck {
  kind: 'side-effects';
  name: string;
}

export type Check = ExpressionCheck | JudgedCheck | SideEffectsCheck;

export type CheckStatus = 'passed' | 'failed' | 'ungraded';

export interface CheckResult {
  name: string;
  status: CheckStatus;
  /** The reason, in one line: `2 were: #7, #8`. */
  detail: string;
  expected?: string;
  actual?: string;
  /** Labels of the records concerned. */
  records?: string[];
}

/** A change to a clone that no criterion accounts for. */
export interface SideEffect {
  clone: string;
  collection: string;
  kind: 'created' | 'changed' | 'deleted';
  /** The record's label. */
  record: string;
  /** For a changed record, what changed: `state: "open" → "closed"`. */
  detail: string;
}

export interface Grades {
  /** One for each check, in order. */
  results: CheckResult[];
  sideEffects: SideEffect[];
}
