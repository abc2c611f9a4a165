import { headOf } from '../../model/text.js';
import type { ActionResult } from '../define-action.js';

const LONGEST_QUOTATION = 300;

/** Ends a service's step early, and says whose fault that is. */
export class Setback extends Error {
  private constructor(readonly result: ActionResult) {
    super(result.detail);
  }

  /** The service's own doing. */
  static failure(detail: string): Setback {
    return new Setback({ status: 'failed', detail });
  }

  /** It says nothing of the agent. */
  static obstacle(detail: string, remedy: string): Setback {
    return new Setback({ status: 'broken', detail, remedy });
  }
}

/** What follows a reason, to show what the service said. */
export function quoting(text: string): string {
  const words = headOf(text.trim(), LONGEST_QUOTATION).replace(/\s+/g, ' ');
  return words && `: ${words}`;
}
