import { expect, test } from 'vitest';
import { tokensIn } from './tokens.js';

const CACHED = { input: 100, output: 30, cacheRead: 60, cacheWrite: 0 };
const anthropicStart = {
  input_tokens: 30,
  cache_read_input_tokens: 60,
  cache_creation_input_tokens: 10,
  output_tokens: 1,
};

test.each([
  [
    "Anthropic's cached input is added, and its last totals win",
    [
      { message: { usage: anthropicStart } },
      { usage: { input_tokens: null, output_tokens: 12 } },
      { usage: { output_tokens: 30 } },
    ],
    { ...CACHED, cacheWrite: 10 },
  ],
  [
    'Chat Completions include cached input and reasoning',
    [
      { usage: null },
      {
        usage: {
          prompt_tokens: 100,
          completion_tokens: 30,
          total_tokens: 130,
          prompt_tokens_details: { cached_tokens: 60 },
          completion_tokens_details: { reasoning_tokens: 20 },
        },
      },
    ],
    CACHED,
  ],
  [
    'reasoning that a compatible API has only in its total is output',
    [{ usage: { prompt_tokens: 100, completion_tokens: 10, total_tokens: 130 } }],
    { ...CACHED, cacheRead: 0 },
  ],
  [
    'Responses include cached input',
    [{ response: { usage: { input_tokens: 100, output_tokens: 30, input_tokens_details: { cached_tokens: 60 } } } }],
    CACHED,
  ],
  [
    "Google's thoughts are added, and its cached input is not",
    [
      { usageMetadata: { promptTokenCount: 100 } },
      {
        usageMetadata: {
          promptTokenCount: 100,
          cachedContentTokenCount: 60,
          candidatesTokenCount: 10,
          thoughtsTokenCount: 20,
        },
      },
    ],
    CACHED,
  ],
  ['figures that make no sense are none', [{ usage: { input_tokens: -1, output_tokens: '2' } }, 'text'], undefined],
])('%s', (_, documents, tokens) => {
  expect(tokensIn(documents)).toEqual(tokens);
});
