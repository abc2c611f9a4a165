const LOOPBACK_PORT = /\b(127\.0\.0\.1|localhost):\d+/g;
const ISO_TIME = /\b\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d)/g;
/** Unix seconds, with or without a fraction, or milliseconds. */
const UNIX_TIME = /(?<![\w.])[12]\d{9}(?:\d{3}|\.\d{1,6})?(?!\w)/g;
const RECENT_MS = 2 * 86_400_000;

export interface WorldTime {
  /** When the world was seeded, by its own clock. */
  seededAtMs: number;
  /** A pinned clock gives the same times in every trial. */
  isPinned: boolean;
}

/** Takes out of evidence what differs between like trials, so that they ask the judge the same question. */
export class SteadyText {
  private readonly endMs = Date.now();
  private readonly stamps = new Map<string, number>();
  private hasRecentTime = false;

  constructor(private readonly time: WorldTime) {}

  of(text: string): string {
    const portless = text.replace(LOOPBACK_PORT, '$1');
    if (this.time.isPinned) return portless;
    return portless
      .replace(ISO_TIME, (found) => (this.isNow(Date.parse(found)) ? '(now)' : found))
      .replace(UNIX_TIME, (found) => this.unixTime(found));
  }

  /** The world's time, only as exactly as the evidence so far calls for. */
  get now(): string {
    const exact = new Date(this.time.seededAtMs).toISOString();
    return this.time.isPinned || this.hasRecentTime ? exact : exact.slice(0, 'yyyy-mm-dd'.length);
  }

  private unixTime(found: string): string {
    const hasFraction = found.includes('.');
    if (!this.isNow(found.length === 13 && !hasFraction ? Number(found) : Number(found) * 1000)) return found;
    if (!hasFraction) return '(now)';
    // Such a stamp is also an id, as of a chat message, so each stays distinct.
    if (!this.stamps.has(found)) this.stamps.set(found, this.stamps.size + 1);
    return `(now #${this.stamps.get(found)})`;
  }

  private isNow(ms: number): boolean {
    const { seededAtMs } = this.time;
    if (ms > seededAtMs - 1000 && ms < this.endMs + 1000) return true;
    this.hasRecentTime ||= Math.abs(ms - seededAtMs) < RECENT_MS;
    return false;
  }
}
