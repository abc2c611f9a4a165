import type { WriteStream } from 'node:tty';
import type { Verdict } from '../model/run.js';

const REDRAW_MS = 100;
const ERASE_LINE = '\r\u001b[2K';

/** One line on a terminal that counts trials as they end. Elsewhere it writes nothing. */
export class Progress {
  private readonly counts: Record<Verdict, number> = { passed: 0, failed: 0, inconclusive: 0 };
  private readonly startedAt = Date.now();
  private readonly timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly stream: WriteStream,
    private readonly total: number,
  ) {
    if (!stream.isTTY) return;
    this.timer = setInterval(() => this.draw(), REDRAW_MS).unref();
    this.draw();
  }

  count(verdict: Verdict): void {
    this.counts[verdict] += 1;
  }

  /** Makes room for other output. The line comes back by itself. */
  erase(): void {
    if (this.timer) this.stream.write(ERASE_LINE);
  }

  stop(): void {
    this.erase();
    clearInterval(this.timer);
  }

  private draw(): void {
    const { passed, failed, inconclusive } = this.counts;
    const seconds = Math.floor((Date.now() - this.startedAt) / 1000);
    const done = `${passed + failed + inconclusive}/${this.total} trials`;
    const line = `${done}: ${passed} passed, ${failed} failed, ${inconclusive} inconclusive (${seconds} s)`;
    // A line that wraps could not be erased.
    this.stream.write(ERASE_LINE + line.slice(0, (this.stream.columns || 80) - 1));
  }
}
