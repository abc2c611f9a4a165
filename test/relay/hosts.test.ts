import { expect, test } from 'vitest';
import { dockerDouble } from '../containers/docker.js';
import { listen, otherServer, startUserProxy } from '../routing/routed.js';
import { startModel } from '../support/model-server.js';
import { isolatedNetwork } from '../support/network.js';
import { ask, HELLO, keysFor, relayProject } from './project.js';

const ANTHROPIC = 'api.anthropic.com';
const NAMES_THE_HOST = ask('Hi', { url: `https://${ANTHROPIC}/v1` });
const LIVE = ['--model-calls', 'live'];
const RECORD = ['--model-calls', 'record'];
const REPLAY = ['--model-calls', 'replay'];
const ONE_CALL = { inputTokens: 5, outputTokens: 2, llmCallCount: 1 };

/** In a loopback-only network, a stand-in for `host` that only the user's proxy leads to and only the user trusts. */
async function behindUserProxy(host, options) {
  const network = await isolatedNetwork();
  const paths = [];
  const { server, rootFile } = otherServer(host, (request, response) => {
    paths.push(request.url);
    response.end(JSON.stringify({ content: [HELLO], usage: { input_tokens: 5, output_tokens: 2 } }));
  });
  const { seen, address } = await startUserProxy(await listen(server), network);
  const proxy = { https_proxy: address, no_proxy: '', NO_PROXY: '' };
  const env = { ...proxy, SSL_CERT_FILE: rootFile, CURL_CA_BUNDLE: rootFile, ANTHROPIC_API_KEY: 'anthropic-key' };
  return { ...relayProject({ ...options, cli: network.proofloop }), paths, seen, env, rootFile };
}

test("reaches the provider by the user's proxy and roots over one connection, with or without /v1", async () => {
  const { run, paths, seen, env } = await behindUserProxy(ANTHROPIC);
  const { code, report } = await run(`${ask()}; ${ask('Hi', { url: '$ANTHROPIC_BASE_URL' })}`, LIVE, env);
  expect([code, report.usage.llmCallCount]).toEqual([0, 2]);
  expect(paths).toEqual(['/v1/messages', '/v1/messages']);
  expect(seen).toEqual([`CONNECT ${ANTHROPIC}:443`]);
  expect(report.connections).toEqual([{ host: ANTHROPIC, port: 443, outcome: 'passed', trials: 1 }]);
});

test('sends nothing to a provider whose certificate the user does not trust', async () => {
  const { run, paths, env } = await behindUserProxy(ANTHROPIC);
  const { code, report } = await run(ask(), LIVE, { ...env, SSL_CERT_FILE: '', CURL_CA_BUNDLE: '' });
  expect([code, paths]).toEqual([3, []]);
  expect(report.reason).toMatch(/could not be reached at api.anthropic.com: .*certificate/);
});

test('by default a host that the agent names passes undecrypted, and a part of the usage is not given as all', async () => {
  const { run, env, rootFile } = await behindUserProxy(ANTHROPIC);
  const { code, report } = await run(`${NAMES_THE_HOST} --cacert ${rootFile} && ${ask()} >&2`, LIVE, env);
  expect([code, report.usage]).toEqual([0, null]);
  expect(report.connections).toEqual([{ host: ANTHROPIC, port: 443, outcome: 'passed', trials: 1 }]);
});

test.each([
  ['anthropic.RateLimitError: Error code: 429', 3],
  ['APIConnectionError: Connection error.', 3],
  ['TypeError: oops', 1],
])('after a call that was not relayed, a crash with %s is exit %i', async (said, expected) => {
  const { run, env, rootFile } = await behindUserProxy(ANTHROPIC);
  const { code } = await run(`${NAMES_THE_HOST} --cacert ${rootFile}; echo '${said}' >&2; exit 1`, [], env);
  expect(code).toBe(expected);
});

test("a provider that is out of reach is not the agent's failure, also when its calls are not relayed", async () => {
  const { run } = relayProject({ cli: (await isolatedNetwork()).proofloop });
  const { code, report } = await run(`${NAMES_THE_HOST} 2>/dev/null`, [], { ANTHROPIC_API_KEY: 'anthropic-key' });
  expect([code, report.reason]).toEqual([3, expect.stringContaining(`could not reach ${ANTHROPIC}`)]);
});

test('under a budget that host is decrypted and counted', async () => {
  const { run, env } = await behindUserProxy(ANTHROPIC);
  const { report, problems } = await run(`${NAMES_THE_HOST}; ${NAMES_THE_HOST}`, ['--max-tokens', '5'], env);
  expect([report.usage, problems]).toEqual([ONE_CALL, ['budget-spent']]);
});

test.each([
  [ANTHROPIC, ''],
  ['openrouter.ai', ''],
  ['llm.example.test', 'model-hosts: llm.example.test'],
])('calls that name %s are recorded, and replay with no way to it', async (host, config) => {
  const agent = `const reply = await fetch('https://${host}/api/v1/chat/completions?key=in-the-query', { method: 'POST', body: '{}' });
    console.log(await reply.text());`;
  const { run, env, paths, tape } = await behindUserProxy(host, { config, files: { 'agent.mjs': agent } });
  expect((await run('node agent.mjs', RECORD, env)).code).toBe(0);
  const { code, report } = await run('node agent.mjs', REPLAY);
  expect([code, report.usage, report.connections, paths.length]).toEqual([0, ONE_CALL, [], 1]);
  expect(tape()).not.toContain('in-the-query');
});

test('a replay keeps the agent from an unknown model host, and does not blame it', async () => {
  const { run, env, paths } = await behindUserProxy('llm.example.test');
  const agent = ask('Hi', { url: 'https://llm.example.test/v1' });
  await run(agent, RECORD, env);
  const { code, problems } = await run(agent, REPLAY, env);
  expect([code, problems, paths.length]).toEqual([3, ['replay-offline'], 1]);
});

test('egress holds while recording', async () => {
  const { run, env, paths } = await behindUserProxy(ANTHROPIC);
  const { report } = await run(NAMES_THE_HOST, [...RECORD, '--egress', 'none'], env);
  expect([paths, report.connections[0].outcome]).toEqual([[], 'forbidden']);
});

test('a sandboxed agent reaches the model on this machine that the user named, and its tape', async () => {
  const model = await startModel([HELLO]);
  const { run } = relayProject({ config: 'sandbox: true' });
  expect((await run(ask(), RECORD, keysFor(model))).report.usage.llmCallCount).toBe(1);
  expect([(await run(ask(), REPLAY)).code, model.requests.length]).toEqual([0, 1]);
});

test("a container's calls are counted, recorded and replayed", async () => {
  const network = await isolatedNetwork();
  const model = await startModel([HELLO], { network });
  const dockerfile = 'FROM node:22-slim\nWORKDIR /app\nCOPY drive.sh ./\nCMD ["sh", "drive.sh"]\n';
  const { cwd, tape } = relayProject({ files: { 'agent/Dockerfile': dockerfile, 'agent/drive.sh': NAMES_THE_HOST } });
  const docker = dockerDouble();
  const run = async (flags, env) => {
    const args = ['run', '--harness', 'agent', '--docker', '--json', ...flags];
    const { code, json } = await network.proofloop(args, { cwd, env: { ...docker.env, ...env } });
    return [code, json.runs[0].usage?.llmCallCount];
  };
  expect(await run([], keysFor(model))).toEqual([0, 1]);
  expect(await run(RECORD, keysFor(model))).toEqual([0, 1]);
  expect(await run(REPLAY)).toEqual([0, 1]);
  expect(model.requests.map(({ key }) => key)).toEqual(['anthropic-key', 'anthropic-key']);
  expect(tape()).not.toContain('anthropic-key');
});
