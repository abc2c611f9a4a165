const MOST_ATTEMPTS = 4;
const FIRST_WAIT_MS = 500;
/** All the waits of one call together. The SDKs' own retries ignore a `Retry-After` of a minute or more. */
export const WAIT_BUDGET_MS = 120_000;

type Headers = Readonly<Record<string, string | string[] | undefined>>;

/** How often one model call is tried, and how long it waits in between. */
export class Backoff {
  attempts = 1;
  private waitedMs = 0;

  get hasAttemptsLeft(): boolean {
    return this.attempts < MOST_ATTEMPTS;
  }

  /** The waits so far, with the one last given, come to more than is allowed. */
  get isOverdue(): boolean {
    return this.waitedMs > WAIT_BUDGET_MS;
  }

  /** The wait before the next attempt, given the answer that failed. */
  nextWaitMs(headers: Headers = {}, body = ''): number {
    const waitMs = requestedWaitMs(headers, body) ?? FIRST_WAIT_MS * 2 ** (this.attempts - 1);
    this.waitedMs += waitMs;
    this.attempts += 1;
    return waitMs;
  }
}

/** OpenAI also sends milliseconds, and Google puts the delay in the body. */
function requestedWaitMs(headers: Headers, body: string): number | undefined {
  const retryAfter = String(headers['retry-after'] ?? /"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1] ?? '');
  const waits = [
    Number.parseFloat(String(headers['retry-after-ms'])),
    /^[\d.]+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now(),
  ];
  const waitMs = waits.find(Number.isFinite);
  return waitMs === undefined ? undefined : Math.max(0, waitMs);
}
