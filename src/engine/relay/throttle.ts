/** Calls that run side by side meet the same overload, which counts once. */
const SAME_OVERLOAD_MS = 1000;

/**
 * Halves the number of trials that run at once when a provider is overloaded, and adds one for each calm trial. Whole
 * trials wait, and not their calls, so that the wait takes nothing from a trial's time-out.
 */
export class Throttle {
  private limit = Number.POSITIVE_INFINITY;
  private running = 0;
  private overloads = 0;
  private halvedAt = Number.NEGATIVE_INFINITY;

  get hasRoom(): boolean {
    return this.running < this.limit;
  }

  /** Counts a trial as running, and gives the function to call when it has ended. */
  enter(): () => void {
    this.running += 1;
    const { overloads } = this;
    return () => {
      this.running -= 1;
      if (this.overloads === overloads) this.limit += 1;
    };
  }

  backOff(): void {
    this.overloads += 1;
    if (performance.now() - this.halvedAt < SAME_OVERLOAD_MS) return;
    this.halvedAt = performance.now();
    this.limit = Math.max(1, Math.floor(Math.min(this.limit, this.running) / 2));
  }
}
