export const FAULT_KINDS = ['rate-limit', 'server-error', 'forbidden', 'slow', 'lost-response'] as const;

export type FaultKind = (typeof FAULT_KINDS)[number];

/** Makes matching calls to a clone go wrong. */
export interface Fault {
  clone: string;
  /** An HTTP method, or `*`. */
  method: string;
  /** The vendor's path. `*` and `{name}` stand for one segment, `**` for any number. */
  path: string;
  kind: FaultKind;
  /** Only the nth matching call of a trial, from 1. Without it, every one. */
  nth?: number;
}
