import { isObject } from '../../../model/json.js';
import type { Tokens } from '../../../system/models/tap.js';

type Counts = Record<string, unknown>;

/**
 * The tokens that a reply's documents report: one for JSON, or one for each event of a stream. Every provider's
 * streamed figures are totals so far, so a later one replaces an earlier one.
 */
export function tokensIn(documents: readonly unknown[]): Tokens | undefined {
  const counts: Counts = {};
  for (const document of documents) {
    const usage = usageIn(document);
    if (isObject(usage)) for (const [name, value] of Object.entries(usage)) counts[name] = value ?? counts[name];
  }
  if (isCount(counts.promptTokenCount)) return googleTokens(counts);
  if (isCount(counts.prompt_tokens)) return chatTokens(counts);
  return isCount(counts.input_tokens) && isCount(counts.output_tokens) ? messageTokens(counts) : undefined;
}

function usageIn(document: unknown): unknown {
  if (!isObject(document)) return undefined;
  const inner = document.message ?? document.response ?? document.x_groq;
  return document.usage ?? document.usageMetadata ?? (isObject(inner) ? inner.usage : undefined);
}

/** The prompt includes what was cached. Thoughts, and the prompts of built-in tools, are counted apart. */
function googleTokens(counts: Counts): Tokens {
  return {
    input: count(counts.promptTokenCount) + count(counts.toolUsePromptTokenCount),
    output: count(counts.candidatesTokenCount) + count(counts.thoughtsTokenCount),
    cacheRead: count(counts.cachedContentTokenCount),
    cacheWrite: 0,
  };
}

/** OpenAI's completion includes reasoning. Some compatible APIs have it only in the total. */
function chatTokens(counts: Counts): Tokens {
  const input = count(counts.prompt_tokens);
  return {
    input,
    output: Math.max(count(counts.completion_tokens), count(counts.total_tokens) - input),
    cacheRead: cachedIn(counts.prompt_tokens_details),
    cacheWrite: 0,
  };
}

/** Anthropic counts cached input beside `input_tokens`, and OpenAI's Responses within it. */
function messageTokens(counts: Counts): Tokens {
  const cacheRead = count(counts.cache_read_input_tokens);
  const cacheWrite = count(counts.cache_creation_input_tokens);
  return {
    input: count(counts.input_tokens) + cacheRead + cacheWrite,
    output: count(counts.output_tokens),
    cacheRead: cacheRead + cachedIn(counts.input_tokens_details),
    cacheWrite,
  };
}

function cachedIn(details: unknown): number {
  return isObject(details) ? count(details.cached_tokens) : 0;
}

function isCount(value: unknown): value is number {
  return typeof value === 'number' && value >= 0;
}

function count(value: unknown): number {
  return isCount(value) ? value : 0;
}
