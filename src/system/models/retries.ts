import { setTimeout as sleep } from 'node:timers/promises';
import { APICallError } from 'ai';
import { messageOf } from '../../model/errors.js';
import { counted, headOf } from '../../model/text.js';
import { Backoff, WAIT_BUDGET_MS } from './backoff.js';
import type { ModelChoice } from './choose-model.js';
import { ModelFailure } from './model-failure.js';

const LONGEST_QUOTED_ERROR = 300;

export interface Patience {
  /** For each attempt. */
  timeoutMs: number;
  signal?: AbortSignal;
  onRetry?(): void;
}

/** Runs `attempt` until it gives a result. Throws a `ModelFailure`, or the reason of an aborted `signal`. */
export async function withRetries<Result>(
  choice: ModelChoice,
  { timeoutMs, signal, onRetry }: Patience,
  attempt: (signal: AbortSignal) => PromiseLike<Result>,
): Promise<Result> {
  const backoff = new Backoff();
  for (;;) {
    const timeout = AbortSignal.timeout(timeoutMs);
    try {
      return await attempt(signal ? AbortSignal.any([signal, timeout]) : timeout);
    } catch (error) {
      signal?.throwIfAborted();
      if (timeout.aborted) {
        throw new ModelFailure(
          `${choice.label} did not answer within ${timeoutMs / 1000} s`,
          'Try again, or allow more seconds in PROOFLOOP_MODEL_TIMEOUT.',
        );
      }
      const mayRetry = APICallError.isInstance(error) && error.isRetryable && backoff.hasAttemptsLeft;
      if (!mayRetry) throw failureOf(choice, error, backoff.attempts);
      const waitMs = backoff.nextWaitMs(error.responseHeaders, error.responseBody);
      if (backoff.isOverdue) {
        throw new ModelFailure(
          `${choice.label} asks for a wait of ${Math.ceil(waitMs / 1000)} s, past the ${WAIT_BUDGET_MS / 1000} s allowed`,
          'Try again later, lower --concurrency, or use another model.',
        );
      }
      onRetry?.();
      await sleep(waitMs, undefined, { signal });
    }
  }
}

function failureOf({ label, url, apiKey, keyRemedy }: ModelChoice, error: unknown, attempts: number): ModelFailure {
  const status = APICallError.isInstance(error) ? error.statusCode : undefined;
  // An endpoint may quote the key that it refuses.
  const message = apiKey ? messageOf(error).replaceAll(apiKey, '[key]') : messageOf(error);
  const quoted = headOf(message.replace(/\s+/g, ' '), LONGEST_QUOTED_ERROR);
  const tries = attempts > 1 ? ` after ${counted(attempts, 'attempt')}` : '';
  if (status === undefined) {
    return new ModelFailure(`${label} at ${url} failed${tries}: ${quoted}`, 'Check the address and HTTPS_PROXY.');
  }
  const cause = `${label} answered HTTP ${status}${tries}: ${quoted}`;
  if (status === 401 || status === 403 || /api.key/i.test(message)) return new ModelFailure(cause, keyRemedy);
  if (status === 429 || status >= 500) return new ModelFailure(cause, 'Try again later, or use another model.');
  return new ModelFailure(cause, `Check the model's name (--model), and that ${url} is the base URL of its API.`);
}
