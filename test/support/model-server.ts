import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** Each provider's answer to a turn of `{ text?, calls?: [name, input][], ending?: 'refusal' | 'length' }`. */
const WIRE_FORMATS = {
  '/v1/messages': ({ text, calls = [], ending }) => ({
    id: 'msg_1',
    type: 'message',
    role: 'assistant',
    model: 'scripted',
    content: [
      ...(text === undefined ? [] : [{ type: 'text', text }]),
      ...calls.map(([name, input], index) => ({ type: 'tool_use', id: `toolu_${index}`, name, input })),
    ],
    stop_reason: { refusal: 'refusal', length: 'max_tokens' }[ending] ?? (calls.length > 0 ? 'tool_use' : 'end_turn'),
    stop_sequence: null,
    usage: { input_tokens: 100, output_tokens: 10 },
  }),
  ':generateContent': ({ text, calls = [], ending }) => ({
    candidates: [
      {
        content: {
          role: 'model',
          parts: [
            ...(text === undefined ? [] : [{ text }]),
            ...calls.map(([name, args]) => ({ functionCall: { name, args } })),
          ],
        },
        finishReason: { refusal: 'SAFETY', length: 'MAX_TOKENS' }[ending] ?? 'STOP',
      },
    ],
    usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 10, totalTokenCount: 110 },
  }),
  '/v1/chat/completions': ({ text = null, calls = [], ending }) => ({
    id: 'chatcmpl-1',
    object: 'chat.completion',
    created: 1,
    model: 'scripted',
    choices: [
      {
        index: 0,
        message: {
          role: 'assistant',
          ...(ending === 'refusal' ? { content: null, refusal: text } : { content: text, refusal: null }),
          tool_calls: calls.map(([name, input], index) => ({
            id: `call_${index}`,
            type: 'function',
            function: { name, arguments: JSON.stringify(input) },
          })),
        },
        finish_reason: { length: 'length' }[ending] ?? (calls.length > 0 ? 'tool_calls' : 'stop'),
      },
    ],
    usage: { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 },
  }),
  '/v1/responses': ({ text, ending }) => ({
    id: 'resp_1',
    object: 'response',
    created_at: 1,
    model: 'scripted',
    status: ending === 'length' ? 'incomplete' : 'completed',
    incomplete_details: ending === 'length' ? { reason: 'max_output_tokens' } : null,
    output: [
      {
        type: 'message',
        id: 'msg_1',
        role: 'assistant',
        content: [
          ending === 'refusal' ? { type: 'refusal', refusal: text } : { type: 'output_text', text, annotations: [] },
        ],
      },
    ],
    usage: { input_tokens: 100, output_tokens: 10, total_tokens: 110 },
  }),
};

/** The variables that point each provider's client at `url`, with a model of that provider. */
export const PROVIDERS = {
  anthropic: {
    model: 'claude-haiku-4-5',
    env: (url) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'anthropic-key' }),
  },
  openai: { model: 'gpt-5-mini', env: (url) => ({ OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: 'openai-key' }) },
  google: { model: 'gemini-2.5-flash', env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: 'google-key' }) },
};

/**
 * A loopback stand-in for a model provider, in the wire format that the path asks for. `script` is a list of turns,
 * of which the last repeats, or a function of the request. A turn may also be `{ status, headers?, message? }`, or
 * `{ hang: true }`.
 */
export async function startModel(script) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { url: path, headers } = request;
    const body = await json(request);
    const key = headers['x-api-key'] ?? headers['x-goog-api-key'] ?? headers.authorization?.replace('Bearer ', '');
    const seen = { path, key, body, text: JSON.stringify(body), host: headers.host };
    requests.push(seen);
    const turn = typeof script === 'function' ? script(seen) : (script[requests.length - 1] ?? script.at(-1));
    if (turn.hang) return;
    const [, format] = Object.entries(WIRE_FORMATS).find(([ending]) => path.endsWith(ending));
    const { status = 200, message = 'Scripted error' } = turn;
    const error = { type: 'error', error: { type: 'api_error', code: status, status: 'UNAVAILABLE', message } };
    response.writeHead(status, { 'content-type': 'application/json', ...turn.headers });
    response.end(JSON.stringify(status === 200 ? format(turn) : error));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const { port } = server.address();
  return { url: `http://127.0.0.1:${port}`, port, requests };
}

/** A judge's reply, with one verdict for each criterion. */
export function ruling(...verdicts) {
  const criteria = verdicts.map((verdict, index) => ({ number: index + 1, reason: `It is a ${verdict}.`, verdict }));
  return { text: JSON.stringify({ criteria }) };
}
