import { runOnPull } from '../ci/triggers.js';
import type { Acting } from '../context.js';
import { emit } from '../hooks/emit.js';
import { presentPull } from '../pulls/present.js';
import { presentIssue } from './present.js';
import { isPull, type Thread } from './threads.js';

/** Sends the `issues` or `pull_request` webhook. `more` gives the fields that go with this action. */
export function announce(acting: Acting, thread: Thread, action: string, more?: () => object): void {
  if (isPull(thread)) {
    emit(acting, thread.repo, 'pull_request', () => ({
      action,
      number: thread.number,
      pull_request: presentPull(acting, thread),
      ...more?.(),
    }));
    runOnPull(acting, thread, action);
    return;
  }
  emit(acting, thread.repo, 'issues', () => ({ action, issue: presentIssue(acting, thread), ...more?.() }));
}

/** The `changes` of an `edited` webhook: what each changed field was before. */
export function changesOf<Row>(before: Row, after: Row, fields: (keyof Row & string)[]): Record<string, object> {
  const changed = fields.filter((field) => before[field] !== after[field]);
  return Object.fromEntries(changed.map((field) => [field, { from: before[field] }]));
}
