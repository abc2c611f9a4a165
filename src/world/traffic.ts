import type { ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';

/** How long a request that we cannot read may go without a word, and still be taken to await its answer. */
const PATIENCE_MS = 10_000;
/** Shorter chunks are the upkeep of TLS and HTTP/2. */
const SHORTEST_MESSAGE_BYTES = 100;

/** A connection or a request to a host outside. */
interface Line {
  isToModel: boolean;
  lastAtMs: number;
  /** The subject spoke last. */
  isUnanswered: boolean;
}

/** What a subject has under way, as far as its requests show. Times are those of `performance.now()`. */
export class Traffic {
  private openRequests = 0;
  private lastAtMs = 0;
  private readonly lines = new Set<Line>();
  /** Stands for all the lines that have closed. */
  private readonly closed: Line = { isToModel: false, lastAtMs: 0, isUnanswered: false };

  /** One of the subject's requests gets its answer, now or after `delayMs`. */
  noteAnswer(delayMs = 0): void {
    this.lastAtMs = Math.max(this.lastAtMs, performance.now() + delayMs);
  }

  /** A model call that the relay has taken. */
  watchRequest(response: ServerResponse): void {
    if (response.closed) return;
    this.openRequests += 1;
    response.on('close', () => {
      this.openRequests -= 1;
      this.noteAnswer();
    });
  }

  /** A plain HTTP request that is passed on to a host outside. */
  watchOutside(response: ServerResponse): void {
    const line = { isToModel: false, lastAtMs: performance.now(), isUnanswered: true };
    this.lines.add(line);
    response.on('close', () => this.close(line, performance.now()));
  }

  /** A tunnel that is not decrypted, of which only the direction and size of each chunk show. */
  watchTunnel(subject: Duplex, host: Duplex, isToModel: boolean): void {
    const line = { isToModel, lastAtMs: performance.now(), isUnanswered: false };
    this.lines.add(line);
    for (const side of [subject, host]) {
      side.on('data', ({ length }: Buffer) => {
        if (length < SHORTEST_MESSAGE_BYTES) return;
        line.lastAtMs = performance.now();
        line.isUnanswered = side === subject;
      });
    }
    host.on('close', () => this.close(line, line.lastAtMs));
  }

  /** When a subject that gave its reply at `repliedAtMs` can be taken to have stopped, unless it does more. */
  quietAtMs(repliedAtMs: number, settleMs: number): number {
    const endOf = ({ isToModel, lastAtMs, isUnanswered }: Line): number => {
      // A model's answer may begin, and then pause while the model thinks.
      const mayGoOn = isUnanswered || (isToModel && lastAtMs > repliedAtMs);
      const endMs = lastAtMs + Math.max(settleMs, mayGoOn ? PATIENCE_MS : 0);
      // Telemetry and long polls never stop.
      return isToModel ? endMs : Math.min(endMs, repliedAtMs + PATIENCE_MS);
    };
    const busyAtMs = this.openRequests > 0 ? performance.now() : Math.max(this.lastAtMs, repliedAtMs);
    return Math.max(busyAtMs + settleMs, ...[this.closed, ...this.lines].map(endOf));
  }

  private close(line: Line, lastAtMs: number): void {
    this.lines.delete(line);
    this.closed.lastAtMs = Math.max(this.closed.lastAtMs, lastAtMs);
  }
}
