import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { listen } from '../routing/routed.js';
import { proofloop } from '../support/cli.js';
import { startModel } from '../support/model-server.js';
import { filesUnder } from '../support/scenarios.js';
import { ask, EVERY_WAY, HELLO, keysFor, relayProject, SAYS_HELLO } from './project.js';

const LIVE = ['--model-calls', 'live'];
const FEW_TOKENS = '[D] It is thrifty => usage.inputTokens < 1000';

async function listening(server) {
  return `http://127.0.0.1:${await listen(server)}`;
}

test('counts the tokens of every SDK, streamed or not, with no help from the agent', async () => {
  const model = await startModel([HELLO]);
  const { run } = relayProject({ criteria: [SAYS_HELLO, '[D] It is counted => usage.inputTokens == 800'] });
  const { code, report, modelCalls, answers } = await run('node agent.mjs', [], { ...keysFor(model), WAYS: EVERY_WAY });
  expect(answers).toEqual([Array(8).fill('Hello there').join('\n')]);
  expect(report.usage).toEqual({ inputTokens: 800, outputTokens: 80, llmCallCount: 8 });
  expect(code).toBe(0);
  expect([...new Set(model.requests.map(({ key }) => key))]).toEqual(['anthropic-key', 'openai-key', 'google-key']);
  expect(modelCalls[1]).toMatchObject({
    caller: 'agent',
    endpoint: 'POST /messages',
    model: 'claude-haiku-4-5',
    status: 200,
    usage: { inputTokens: 100, outputTokens: 10 },
    request: '{"role":"user","content":"Say hello."}',
    response: 'Hello there',
  });
  expect(modelCalls[7].model).toBe('gemini-2.5-flash');
});

test.each(['live', 'record'])('passes on each event of a stream before the next is sent (%s)', async (mode) => {
  let onSeen = () => {};
  const seenUrl = await listening(createServer((_, response) => response.end(onSeen())));
  const respond = async (response, events) => {
    for (const event of events) {
      const seen = new Promise((resolve) => {
        onSeen = resolve;
      });
      response.write(event);
      await seen;
    }
    response.end();
  };
  const model = await startModel([{ ...HELLO, respond }]);
  const env = { ...keysFor(model), WAYS: 'messagesStream', SEEN_URL: seenUrl };
  const { code } = await relayProject().run('node agent.mjs', ['--model-calls', mode, '--timeout', '20'], env);
  expect(code).toBe(0);
});

test('a stream without usage leaves usage unknown, and the request as it was', async () => {
  const model = await startModel([HELLO]);
  const env = { ...keysFor(model), WAYS: 'chat,chatStreamWithoutUsage' };
  const { code, report, modelCalls } = await relayProject({ criteria: [FEW_TOKENS] }).run('node agent.mjs', [], env);
  expect(model.requests[1].body).not.toHaveProperty('stream_options');
  expect(modelCalls.map(({ usage }) => usage)).toEqual([{ inputTokens: 100, outputTokens: 10 }, null]);
  expect([code, report.usage, report.checks[0].status]).toEqual([3, null, 'ungraded']);
});

test.each([
  [1, { inputTokens: 100, outputTokens: 10, llmCallCount: 1 }],
  [2, { inputTokens: 7, outputTokens: 0, llmCallCount: 2 }],
])("the agent's own report stands only if it knows of more calls (%i)", async (llmCallCount, usage) => {
  const model = await startModel([HELLO]);
  const agent = `${ask()}; echo '${JSON.stringify({ inputTokens: 7, llmCallCount })}' > "$AGENT_METRICS_FILE"`;
  expect((await relayProject().run(agent, [], keysFor(model))).report.usage).toEqual(usage);
});

test('reads a reply that is compressed anyway, and passes on errors and other endpoints as they are', async () => {
  const reply = { content: [{ text: 'Hello there' }], usage: { input_tokens: 5, output_tokens: 2 } };
  const model = await startModel([
    {
      respond: (response) =>
        response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(JSON.stringify(reply))),
    },
    { status: 400, message: 'Too long', headers: { 'request-id': 'req_7' } },
    { respond: (response) => response.end('{"input_tokens":9}') },
  ]);
  const count = 'curl -s "$ANTHROPIC_BASE_URL/v1/messages/count_tokens?beta=true" -d {}';
  const { code, report, answers } = await relayProject().run(
    `${ask()} --compressed; ${ask()} -i; ${count}`,
    [],
    keysFor(model),
  );
  expect(answers[0]).toMatch(/Hello there.*400 Bad Request.*request-id: req_7.*Too long.*"input_tokens":9/s);
  expect(model.requests[2].path).toBe('/v1/messages/count_tokens?beta=true');
  expect([code, report.usage]).toEqual([0, { inputTokens: 5, outputTokens: 2, llmCallCount: 1 }]);
});

test("keeps the path of the user's base URL, also one from .env", async () => {
  const model = await startModel([HELLO]);
  const url = `${model.url}/gateway/v1`;
  const agent = ask('Hi', { url: '$ANTHROPIC_BASE_URL' });
  const files = { '.env': `ANTHROPIC_BASE_URL=${url}\nANTHROPIC_API_KEY=from-the-file\n` };
  const named = await relayProject().run(agent, [], { ANTHROPIC_BASE_URL: url });
  const inFile = await relayProject({ files }).run(agent);
  expect([named.report.usage.llmCallCount, inFile.report.usage.llmCallCount]).toEqual([1, 1]);
  expect(model.requests.map(({ path }) => path)).toEqual(['/gateway/v1/messages', '/gateway/v1/messages']);
});

test("the agent's config may pass the base URL on under another name", async () => {
  const model = await startModel([HELLO]);
  const agent = { command: 'sh', args: ['agent.sh'], env: { LLM: `\${ANTHROPIC_BASE_URL}/v1` } };
  const { cwd } = relayProject({ files: { 'proofloop.json': { agent }, 'agent.sh': ask('Hi', { url: '$LLM' }) } });
  const { json } = await proofloop(['run', '--json'], { cwd, env: keysFor(model) });
  expect(json.runs[0].usage.llmCallCount).toBe(1);
});

test.each([
  ['there is no key', {}, {}, LIVE],
  ['Azure is in use', { OPENAI_API_KEY: 'a', AZURE_OPENAI_ENDPOINT: 'b' }, {}, LIVE],
  [
    '.env names a URL that it would hide',
    { OPENAI_API_KEY: 'a' },
    { '.env': 'OPENAI_BASE_URL=http://localhost:9' },
    LIVE,
  ],
  ['only the older variable is set', { OPENAI_API_BASE: 'http://localhost:9' }, {}, LIVE],
  ['egress forbids the provider', { OPENAI_API_KEY: 'a' }, {}, [...LIVE, '--egress', 'none']],
  ['the relay is off', { OPENAI_API_KEY: 'a' }, {}, ['--model-calls', 'off']],
])('sets no base URL when %s', async (_, env, files, flags) => {
  const { answers } = await relayProject({ files }).run('echo "url=$OPENAI_BASE_URL"', flags, env);
  expect(answers).toEqual(['url=']);
});

test.each([
  ['by default', [], SAYS_HELLO, 0],
  ['when asked', LIVE, SAYS_HELLO, 3],
  ['for a budget', ['--max-tokens', '1k'], SAYS_HELLO, 3],
  ['for a criterion on usage', [], FEW_TOKENS, 3],
])('keys of no known shape get a base URL only where it is needed: %s', async (_, flags, criterion, count) => {
  const env = { ANTHROPIC_API_KEY: 'a-key', OPENAI_API_KEY: 'b-key', GEMINI_API_KEY: 'c-key' };
  const agent = 'echo "at $ANTHROPIC_BASE_URL $OPENAI_BASE_URL $GOOGLE_GEMINI_BASE_URL"';
  const { answers } = await relayProject({ criteria: [criterion] }).run(agent, flags, env);
  expect(answers[0].split('http://127.0.0.1').length - 1).toBe(count);
});

test.each([
  [{}, 3],
  [{ OPENROUTER_API_KEY: 'another-key' }, 2],
])("by default, a key that is plainly the provider's own gets a base URL, beside %j", async (others, count) => {
  const env = { ANTHROPIC_API_KEY: 'sk-ant-a', OPENAI_API_KEY: 'sk-proj-b', GEMINI_API_KEY: 'AIza-c', ...others };
  const agent = 'echo "at $ANTHROPIC_BASE_URL $OPENAI_BASE_URL $GOOGLE_GEMINI_BASE_URL"';
  const { answers } = await relayProject().run(agent, [], env);
  expect(answers[0].split('http://127.0.0.1').length - 1).toBe(count);
});

test("without routing, the user's proxy is not asked for the relay's address", async () => {
  const model = await startModel([HELLO]);
  const proxy = await listening(createServer((_, response) => response.writeHead(403).end()));
  const env = { ...keysFor(model), http_proxy: proxy, no_proxy: '', NO_PROXY: '' };
  expect((await relayProject().run(ask(), ['--no-proxy'], env)).code).toBe(0);
});

test('carries a WebSocket, and then does not claim to know the usage', async () => {
  const provider = createServer().on('upgrade', ({ headers }, socket) => {
    socket.end(
      `HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\r\nHello there ${headers.host}`,
    );
  });
  const url = await listening(provider);
  const agent = `import { get } from 'node:http';
    get(process.env.OPENAI_BASE_URL + '/realtime', { headers: { connection: 'Upgrade', upgrade: 'websocket' } })
      .on('upgrade', (_, socket, head) => { process.stdout.write(head); socket.pipe(process.stdout); });`;
  const { run } = relayProject({ files: { 'agent.mjs': agent } });
  const { code, answers, report } = await run('node agent.mjs', [], { OPENAI_BASE_URL: `${url}/v1` });
  expect([code, answers, report.usage]).toEqual([0, [`Hello there ${new URL(url).host}`], null]);
});

test('the evidence of a call is bounded, and holds no key, not even one that only the agent knew', async () => {
  const key = 'kept-in-the-agents-code';
  const model = await startModel([{ text: `Hello there ${key} ${'word '.repeat(5000)}` }]);
  const agent = ask().replace('$ANTHROPIC_API_KEY', '$(cat key.txt)');
  const { report, modelCalls } = await relayProject({ files: { 'key.txt': key } }).run(agent, [], keysFor(model));
  expect(model.requests[0].key).toBe(key);
  expect(modelCalls[0].response.length).toBeLessThan(2100);
  expect(JSON.stringify(filesUnder(report.runDir))).not.toContain(key);
});
