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

/** The events in which each provider streams `reply`, with its text in `pieces`. */
const STREAM_FORMATS = {
  '/v1/messages': ({ content, stop_reason, usage, ...message }, pieces) => [
    { type: 'message_start', message: { ...message, content: [], usage: { ...usage, output_tokens: 1 } } },
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
    ...pieces.map((text) => ({ type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } })),
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: usage.output_tokens } },
    { type: 'message_stop' },
  ],
  ':generateContent': ({ usageMetadata }, pieces) =>
    pieces.map((text, position) => {
      const isLast = position === pieces.length - 1;
      return {
        candidates: [{ content: { role: 'model', parts: [{ text }] }, finishReason: isLast ? 'STOP' : undefined }],
        usageMetadata: isLast ? usageMetadata : { promptTokenCount: usageMetadata.promptTokenCount },
      };
    }),
  '/v1/chat/completions': ({ id, usage }, pieces, { stream_options }) => [
    ...pieces.map((content) => ({ id, choices: [{ index: 0, delta: { content } }] })),
    { id, choices: [{ index: 0, delta: {}, finish_reason: 'stop' }] },
    ...(stream_options?.include_usage ? [{ id, choices: [], usage }] : []),
    '[DONE]',
  ],
  '/v1/responses': (response, pieces) => [
    { type: 'response.created', response: { ...response, status: 'in_progress', output: [], usage: null } },
    ...pieces.map((delta) => ({ type: 'response.output_text.delta', item_id: 'msg_1', content_index: 0, delta })),
    { type: 'response.completed', response },
  ],
};

export function serverSentEvent(data) {
  const name = data.type ? `event: ${data.type}\n` : '';
  return `${name}data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`;
}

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
 * `{ hang: true }`, or `{ respond(response, events) }` to answer by hand. A request for a stream gets its text in
 * pieces of five characters. With a `network`, it listens in that.
 */
export async function startModel(script, { network } = {}) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { url: path, headers } = request;
    const body = await json(request);
    const key = headers['x-api-key'] ?? headers['x-goog-api-key'] ?? headers.authorization?.replace('Bearer ', '');
    const seen = { path, key, body, text: JSON.stringify(body), host: headers.host, headers };
    requests.push(seen);
    const turn = typeof script === 'function' ? script(seen) : (script[requests.length - 1] ?? script.at(-1));
    if (turn.hang) return;
    const unstreamed = path.replace(':streamGenerateContent?alt=sse', ':generateContent');
    const [ending, format] = Object.entries(WIRE_FORMATS).find(([each]) => unstreamed.endsWith(each)) ?? [];
    const pieces = turn.text?.match(/.{1,5}/gs);
    const isStream = pieces && (body.stream || unstreamed !== path);
    const events = isStream ? STREAM_FORMATS[ending](format(turn), pieces, body).map(serverSentEvent) : undefined;
    if (events) response.setHeader('content-type', 'text/event-stream');
    if (turn.respond) return turn.respond(response, events);
    if (events) {
      for (const event of events) response.write(event);
      return response.end();
    }
    const { status = 200, message = 'Scripted error' } = turn;
    const error = { type: 'error', error: { type: 'api_error', code: status, status: 'UNAVAILABLE', message } };
    response.writeHead(status, { 'content-type': 'application/json', ...turn.headers });
    response.end(JSON.stringify(status === 200 ? format(turn) : error));
  });
  await (network?.listen(server) ?? once(server.listen(0, '127.0.0.1'), 'listening'));
  const stop = () => {
    server.closeAllConnections();
    server.close();
  };
  onTestFinished(stop);
  const { port } = server.address();
  return { url: `http://127.0.0.1:${port}`, port, requests, stop };
}

/** A judge's reply, with one verdict for each criterion. */
export function ruling(...verdicts) {
  const criteria = verdicts.map((verdict, index) => ({ number: index + 1, reason: `It is a ${verdict}.`, verdict }));
  return { text: JSON.stringify({ criteria }) };
}
