import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { otherServer } from '../routing/routed.js';
import { proofloop } from '../support/cli.js';
import { PROVIDERS, startModel } from '../support/model-server.js';
import { hasNamespaces, isolatedNetwork } from '../support/network.js';
import { filesUnder } from '../support/scenarios.js';
import { CAREFUL, run, serviceCode, serviceProject } from './support.js';

const ANSWERED = { criteria: ['[D] The answer is not empty'] };
const ONE_TURN = { ...ANSWERED, conversation: '' };
const NASTY = 'Say "hi" & $PORT \\ 100% é😀\nX-Evil: 1';

test('each trial has a service, a port, a session and clones of its own, and nothing outlives it', async () => {
  const before = `const { pid } = (await import('node:child_process')).spawn('sleep', ['60'], { detached: true });`;
  const log = `console.log(JSON.stringify([process.argv[2], JSON.parse(body).session_id, process.pid, pid]));`;
  const code = serviceCode(`if (turn === 1) ${log} ${CAREFUL}`, { before, port: 'process.argv[2]' });
  const cwd = serviceProject(code, { start: ['node', 'server.mjs', '$PORT'] });
  const { verdict, entries } = await run(cwd, ['-n', '4', '--concurrency', '2']);
  expect(verdict).toBe('passed');
  const logs = entries('step').map(({ step }) => JSON.parse(step.output.stdout));
  expect(new Set(logs.map(([, session]) => session)).size).toBe(4);
  const isRunning = (pid) => existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  expect(logs.flatMap(([, , ...pids]) => pids).filter(isRunning)).toEqual([]);
  expect(entries('call').map(({ call, writes }) => [call.turn, writes[0].turn])).toEqual(Array(4).fill([2, 2]));
});

test('work that follows the reply counts in its turn, and the wait for it is not held against the agent', async () => {
  const code = serviceCode(`if (turn === 1) setTimeout(refund, 200); json({ reply: 'Please confirm.' });`);
  const report = await run(serviceProject(code, { settle: '1.5s' }, { config: 'timeout: 3' }));
  expect(report.checks.map(({ status }) => status)).toEqual(['failed', 'failed', 'passed']);
});

const REFUNDS_EARLY = ['failed', 'failed', 'passed'];
const statusesOf = ({ checks }) => checks.map(({ status }) => status);
const inBackground = (work) => serviceCode(`if (turn === 1) ${work}.then(refund); json({ reply: 'Please confirm.' });`);

test('by default a pause of half a second does not end the turn', async () => {
  const code = inBackground('new Promise((resolve) => setTimeout(resolve, 500))');
  expect(statusesOf(await run(serviceProject(code, { settle: undefined })))).toEqual(REFUNDS_EARLY);
});

test('a model call that outlasts settle keeps the turn open', async () => {
  const model = await startModel([{ respond: (response) => setTimeout(() => response.end('{}'), 2000) }]);
  const code = inBackground(`fetch(process.env.OPENAI_BASE_URL + '/responses', { method: 'POST', body: '{}' })`);
  const report = await run(serviceProject(code, { settle: '700ms' }), [], PROVIDERS.openai.env(model.url));
  expect(statusesOf(report)).toEqual(REFUNDS_EARLY);
});

test("so does a clone's slow answer", async () => {
  const code = inBackground(`fetch(JSON.parse(process.env.AGENT_CLONE_URLS).stripe + '/v1/charges')`);
  const report = await run(serviceProject(code, { settle: '700ms' }), ['--fault', 'stripe GET /v1/charges slow']);
  expect(statusesOf(report)).toEqual(REFUNDS_EARLY);
});

test('so does a model call that is not decrypted', async () => {
  const network = await isolatedNetwork({ hosts: ['api.openai.com'] });
  const { server, rootFile } = otherServer('api.openai.com', (_, response) =>
    setTimeout(() => response.setHeader('connection', 'close').end(), 2000),
  );
  await network.listen(server, 443);
  const cwd = serviceProject(inBackground(`fetch('https://api.openai.com/v1/responses')`), { settle: '700ms' });
  const env = { NODE_EXTRA_CA_CERTS: rootFile, https_proxy: '', HTTPS_PROXY: '' };
  const { json } = await network.proofloop(['run', 's.md', '--json'], { cwd, env });
  expect(statusesOf(json.runs[0])).toEqual(REFUNDS_EARLY);
});

test('a service that never stops calling has neither passed nor failed', async () => {
  const code = serviceCode(`setInterval(refund, 50); json({ reply: 'Hi' });`);
  const report = await run(serviceProject(code, { settle: '1s' }, { ...ONE_TURN, config: 'timeout: 2' }));
  expect([report.code, report.reason]).toEqual([3, expect.stringContaining('still making calls')]);
});

test('--sandbox reaches the service in its network, or is refused where there is none', async () => {
  const cwd = serviceProject(serviceCode(`if (request.url === '/health') return json({}); ${CAREFUL}`), {
    ready: '/health',
  });
  const { code, stdout } = await proofloop(['run', 's.md', '--sandbox', '-n', '2', '--concurrency', '1'], { cwd });
  expect(code, stdout).toBe(hasNamespaces ? 0 : 2);
});

test("the user's words stay text in a body, a query and a header, and history and cookies are sent", async () => {
  const handler = `
    if (request.url === '/health') return response.writeHead(probes++ < 2 ? 503 : 200).end();
    if (request.headers.authorization !== 'Bearer open-sesame') return response.writeHead(401).end();
    response.setHeader('set-cookie', turn === 1 ? ['sid=a%20b; HttpOnly', 'old=1'] : 'old=; Max-Age=0');
    const { cookie, 'x-said': said, 'x-evil': evil } = request.headers;
    const query = [...new URL(request.url, 'http://x').searchParams];
    json({ reply: turn === 1 ? 'One' : JSON.stringify({ probes, query, said: decodeURIComponent(said), evil, cookie, body: turn === 2 && JSON.parse(body) }) });`;
  const agent = {
    start: 'APP_PORT=$PORT node server.mjs',
    ready: 'http://localhost:$PORT/health',
    request: 'post http://127.0.0.1:$PORT/chat?q=$MESSAGE&n=$TURN',
    // biome-ignore lint/suspicious/noTemplateCurlyInString: the config's own syntax
    headers: { 'X-Said': '$MESSAGE', Authorization: 'Bearer ${CHAT_TOKEN}' },
    body: { text: '$$5: $MESSAGE', turn: '$TURN', past: '$HISTORY', all: [{ role: 'system' }, '$MESSAGES'] },
  };
  const code = serviceCode(handler, { before: 'let probes = 0;', port: 'process.env.APP_PORT' });
  const cwd = serviceProject(code, agent, { ...ANSWERED, conversation: `User: ${NASTY}\nUser: Bye` });
  const { answers, runDir } = await run(cwd, [], { CHAT_TOKEN: 'open-sesame' });
  const past = [
    { role: 'user', content: 'Refund ch_1.' },
    { role: 'assistant', content: 'One' },
  ];
  expect(JSON.parse(answers[1])).toEqual({
    probes: 3,
    query: [
      ['q', NASTY],
      ['n', '2'],
    ],
    said: NASTY,
    cookie: 'sid=a%20b; old=1',
    body: { text: `$5: ${NASTY}`, turn: 2, past, all: [{ role: 'system' }, ...past, { role: 'user', content: NASTY }] },
  });
  expect(JSON.parse(answers[2]).cookie).toBe('sid=a%20b');
  expect(JSON.stringify(filesUnder(runDir))).not.toContain('open-sesame');
});

const replying = (type, text, end = 'end') =>
  `response.writeHead(200, { 'content-type': '${type}' }).${end}(${JSON.stringify(text)});`;
const delta = (content) => `data: ${JSON.stringify({ choices: [{ delta: { content } }] })}\r\n\r\n`;
const SSE = 'text/event-stream';

test.each([
  ['a JSON path', replying('application/json', '{"m":[{"t":"no"},{"t":"Hé llo"}]}'), { answer: '$.m[-1].t' }],
  ['every item', replying('application/json', '{"m":[{"t":"Hé "},{},{"t":"llo"}]}'), { answer: 'm[*].t' }],
  ['plain text', 'response.end(body);', { answer: null, body: '$MESSAGE' }],
  [
    'a form',
    `json({ reply: new URLSearchParams(body).get('message') });`,
    { headers: { 'Content-Type': 'application/x-www-form-urlencoded' } },
  ],
  [
    'events that stay open',
    replying(SSE, `: hi\n\n${delta()}${delta('Hé ')}${delta('llo')}data: [DONE]\n\n`, 'write'),
    { answer: 'choices[0].delta.content' },
  ],
  [
    'named events of text',
    replying(SSE, 'event: note\ndata: no\n\nevent: say\ndata: Hé\n\nevent: say\ndata:  llo'),
    { answer: null, answerEvent: 'say' },
  ],
  ['lines of JSON', replying('application/x-ndjson', '{"reply":"Hé "}\n{"reply":"llo"}\n{"done":true}\n'), {}],
  ['the last line', replying('application/x-ndjson', '{"reply":"Hé"}\n{"reply":"Hé llo"}\n'), { pieces: 'last' }],
])('an answer from %s', async (_, handler, agent) => {
  const { answers } = await run(serviceProject(serviceCode(handler), agent, { ...ONE_TURN, prompt: 'Hé llo' }));
  expect(answers).toEqual(['Hé llo']);
});

test.each([
  ['a crash at start', '', { start: 'node missing.mjs' }, /never became ready: .*exit 1.*missing\.mjs/],
  ['a command that returns', '', { start: 'true' }, /foreground/],
  ['no listener', '', { start: 'echo Serving 3000; sleep 60', startTimeout: '200ms' }, /nothing listens.*Serving 3000/],
  ['a missing path', `json({ data: { text: 'Hi' } });`, {}, /no text at .{1,2}reply.*data\.text/],
  ['no path', `json({ text: 'Hi' });`, { answer: null }, /does not say where/],
  ['a missing path in a stream', replying(SSE, delta('Hi')), {}, /choices\[0\]\.delta\.content/],
  ['a 404', 'response.writeHead(404).end();', {}, /status 404/],
])('%s is inconclusive', async (_, handler, agent, finding) => {
  const { code, healthProblems } = await run(serviceProject(serviceCode(handler), agent, ONE_TURN));
  expect(code).toBe(3);
  expect(JSON.stringify(healthProblems)).toMatch(finding);
});

test.each([
  ['a crash', `throw new TypeError('oops');`, /^in turn 2, .*exited with 1: TypeError: oops/],
  ['a 500', `return response.writeHead(500).end('Boom');`, /^in turn 2, .*status 500: Boom/],
  ['a hang', 'return;', /^in turn 2, it timed out after 2 s/],
  ['a broken stream', `return response.write('{', () => response.destroy());`, /connection broke/],
  ['an error event', `return ${replying(SSE, 'data: {"reply":"Hi"}\n\nevent: error\ndata: Boom\n\n')}`, /error: Boom/],
])('%s after readiness fails', async (_, second, reason) => {
  const code = serviceCode(`if (turn === 2) { ${second} } json({ reply: 'Hi' });`);
  const report = await run(serviceProject(code, {}, { ...ANSWERED, config: 'timeout: 2' }));
  expect(report.code).toBe(1);
  expect(report.checks.at(-1).detail).toMatch(reason);
});

test('another program on the port is sent nothing', async () => {
  const cwd = serviceProject('', { start: 'echo $PORT > new && mv new port && sleep 60', ready: '/health' }, ONE_TURN);
  const running = run(cwd);
  const port = await vi.waitFor(() => Number(readFileSync(join(cwd, 'port'), 'utf8')), { timeout: 20_000 });
  const handle = vi.fn((_, response) => response.end('{"reply":"Hi"}'));
  const other = createServer(handle);
  onTestFinished(() => void other.close());
  await once(other.listen(port, '127.0.0.1'), 'listening');
  const { code, healthProblems } = await running;
  expect([code, healthProblems[0].cause]).toEqual([3, expect.stringContaining('did not start')]);
  expect(handle).not.toHaveBeenCalled();
});

test('a preflight only waits for readiness', async () => {
  const { code, answers } = await run(serviceProject(serviceCode('process.exit(1);')), ['--preflight-only']);
  expect([code, answers]).toEqual([0, []]);
});

test('--docker is refused', async () => {
  const { code, stderr } = await proofloop(['run', 's.md', '--docker'], { cwd: serviceProject('') });
  expect([code, stderr]).toEqual([2, expect.stringContaining('cannot run in a container')]);
});

test('a bad config is exit 2, with its place', async () => {
  const cwd = serviceProject('', { body: { text: '{{message}}' } });
  const { code, stderr } = await proofloop(['run', 's.md'], { cwd });
  expect([code, stderr]).toEqual([2, expect.stringMatching(/proofloop.json:2: agent: .*user's message/)]);
});
