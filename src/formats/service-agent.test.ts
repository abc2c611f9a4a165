import { expect, test } from 'vitest';
import { readAgentCommand } from './agent-command.js';

const read = (keys) => readAgentCommand({ start: 'node server.js', request: '/chat', ...keys }, '.');

test('the smallest config posts the message and the session as JSON', () => {
  expect(read({ START_TIMEOUT: '2m' }).service).toMatchObject({
    method: 'POST',
    body: { message: '$MESSAGE', session_id: '$SESSION_ID' },
    startTimeoutMs: 120_000,
  });
});

test.each([
  [{ start: null }, '"start" is missing'],
  [{ request: null }, '"request" is missing'],
  [{ request: { path: '/chat' } }, 'is not a request'],
  [{ request: 'FETCH /chat' }, 'is not a method'],
  [{ request: 'http://localhost:3000/chat' }, 'a port of its own'],
  [{ ready: 'http://agent.invalid:$PORT/' }, 'not a path on the service'],
  [{ request: 'GET /chat' }, "does not carry the user's message"],
  [{ request: 'GET /chat', body: { text: '$MESSAGE' } }, 'has no "body"'],
  [{ body: { text: '$MESAGE' } }, 'Did you mean "MESSAGE"'],
  [{ body: { past: '$HISTORY' } }, "does not carry the user's message"],
  [{ body: '{"text": "$MESSAGE"}' }, 'Write it as an object'],
  [{ headers: { 'Content-Type': 'text/xml' } }, 'cannot be sent as text/xml'],
  [{ headers: { a: 'b\nc' } }, 'not one line'],
  [{ answer: 'a..b' }, 'not a path into JSON'],
  [{ anwser: 'reply' }, 'Did you mean "answer"'],
  [{ command: 'node' }, 'its command in "start"'],
])('%j is refused', (keys, reason) => {
  expect(() => read(keys)).toThrow(reason);
});
