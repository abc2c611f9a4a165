import type { Duplex } from 'node:stream';
import { setImmediate } from 'node:timers/promises';

/** Carries bytes both ways. Either side may finish sending first; when one is cut off, so is the other. */
export function splice(one: Duplex, other: Duplex): void {
  for (const [from, to] of [
    [one, other],
    [other, one],
  ] as const) {
    from.on('error', () => to.destroy());
    from.on('close', () => (from.readableEnded ? to.end(() => to.destroy()) : to.destroy()));
    from.pipe(to);
  }
}

/**
 * Resolves once a listener's backlog is empty. The system queues connections that we have yet to see, and hands
 * over as few as one for each turn of the event loop.
 */
export async function backlogDrained(accepted: () => number): Promise<void> {
  // The first turn may end without having polled.
  await setImmediate();
  for (let before = -1; before !== accepted(); await setImmediate()) before = accepted();
}
