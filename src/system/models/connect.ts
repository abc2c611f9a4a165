import { type LanguageModel, wrapLanguageModel } from 'ai';
import type { Usage } from '../../model/evidence.js';
import { type ModelChoice, tapedName, type Variables } from './choose-model.js';
import { ModelFailure } from './model-failure.js';
import { fetchFor } from './model-fetch.js';
import { type Patience, withRetries } from './retries.js';
import type { ModelTap, OwnAnswer } from './tap.js';

type ProviderModel = Parameters<typeof wrapLanguageModel>[0]['model'];
type Generated = Awaited<ReturnType<ProviderModel['doGenerate']>>;
export type ResponseFormat = Parameters<ProviderModel['doGenerate']>[0]['responseFormat'];

export interface Connection extends Pick<Patience, 'onRetry'> {
  choice: ModelChoice;
  variables: Variables;
  /** Each answer's tokens are added to this, whatever becomes of the answer. */
  usage: Usage;
  /** Told of an answer that does not say how many tokens it took. */
  onUncounted?(): void;
  responseFormat?: ResponseFormat;
  /** Every call that is made for a trial needs one. */
  tap?: ModelTap;
}

const DEFAULT_TIMEOUT_SECONDS = 180;
/** Node's `fetch` gives up by itself after this long without headers. */
const LONGEST_TIMEOUT_SECONDS = 300;

// The library would print these amid our reports.
globalThis.AI_SDK_LOG_WARNINGS = false;

/** A model for `generateText` that retries, times out and counts tokens by itself. Call it with `maxRetries: 0`. */
export async function connect({
  choice,
  variables,
  usage,
  responseFormat,
  onRetry,
  onUncounted,
  tap,
}: Connection): Promise<LanguageModel> {
  const timeoutMs = timeoutOf(variables);
  const model = await providerModel(choice, await fetchFor(choice.url, variables));
  return wrapLanguageModel({
    model,
    middleware: {
      specificationVersion: 'v3',
      async wrapGenerate({ params }) {
        // OpenAI's Responses API keeps each exchange unless told not to.
        const providerOptions = choice.protocol === 'openai-responses' ? { openai: { store: false } } : undefined;
        const send = async (onTappedRetry?: () => void): Promise<OwnAnswer> => {
          const retried = (): void => {
            onRetry?.();
            onTappedRetry?.();
          };
          const patience = { timeoutMs, signal: params.abortSignal, onRetry: retried };
          return answerOf(
            await withRetries(choice, patience, (abortSignal) =>
              model.doGenerate({ ...params, responseFormat, providerOptions, abortSignal }),
            ),
          );
        };
        const request = JSON.parse(JSON.stringify({ prompt: params.prompt, tools: params.tools }));
        const answer = await (tap?.call({ model: tapedName(choice), url: choice.url, request }, send) ?? send());
        if (!answer.tokens) onUncounted?.();
        usage.inputTokens += answer.tokens?.input ?? 0;
        usage.outputTokens += answer.tokens?.output ?? 0;
        usage.llmCallCount += 1;
        return generatedFrom(answer);
      },
    },
  });
}

/** Only what decides the course of a trial, with none of the headers and ids that a tape must not hold. */
function answerOf({ content, finishReason, usage: { inputTokens, outputTokens } }: Generated): OwnAnswer {
  const { total: input, cacheRead = 0, cacheWrite = 0 } = inputTokens;
  const tokens = input === undefined ? undefined : { input, output: outputTokens.total ?? 0, cacheRead, cacheWrite };
  return { result: JSON.parse(JSON.stringify({ content, finishReason })), tokens };
}

function generatedFrom({ result, tokens }: OwnAnswer): Generated {
  const usage = { inputTokens: { total: tokens?.input }, outputTokens: { total: tokens?.output } };
  return { ...(result as object), usage, warnings: [] } as unknown as Generated;
}

async function providerModel(choice: ModelChoice, fetch: typeof globalThis.fetch): Promise<ProviderModel> {
  const { id, apiKey } = choice;
  const settings = { baseURL: choice.url, apiKey, fetch };
  switch (choice.protocol) {
    case 'anthropic':
      return (await import('@ai-sdk/anthropic')).createAnthropic(settings)(id);
    case 'google':
      return (await import('@ai-sdk/google')).createGoogleGenerativeAI(settings)(id);
    case 'openai-responses':
      return (await import('@ai-sdk/openai')).createOpenAI(settings).responses(id);
    case 'openai-chat':
      return (await import('@ai-sdk/openai')).createOpenAI(settings).chat(id);
    case 'openai-compatible': {
      const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
      return createOpenAICompatible({ ...settings, name: 'compatible', supportsStructuredOutputs: true })(id);
    }
  }
}

function timeoutOf({ PROOFLOOP_MODEL_TIMEOUT: given }: Variables): number {
  const seconds = given ? Number(given) : DEFAULT_TIMEOUT_SECONDS;
  if (seconds > 0 && seconds <= LONGEST_TIMEOUT_SECONDS) return Math.ceil(seconds * 1000);
  throw new ModelFailure(
    `PROOFLOOP_MODEL_TIMEOUT is "${given}"`,
    `Set it to a number of seconds, at most ${LONGEST_TIMEOUT_SECONDS}.`,
  );
}
