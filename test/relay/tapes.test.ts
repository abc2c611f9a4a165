import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { proofloop } from '../support/cli.js';
import { ruling, startModel } from '../support/model-server.js';
import { createIssue } from '../support/scenarios.js';
import { ask, EVERY_WAY, HELLO, keysFor, relayProject, SAYS_HELLO } from './project.js';

const RECORD = ['--model-calls', 'record'];
const REPLAY = ['--model-calls', 'replay'];

/** A project with a tape of `agent`, whose model is gone. */
async function recorded(agent, { script = [HELLO], flags = [], env = {}, ...options } = {}) {
  const model = await startModel(script);
  const project = relayProject(options);
  const recording = await project.run(agent, [...RECORD, ...flags], { ...keysFor(model), ...env });
  model.stop();
  return { ...project, recording };
}

test('every SDK replays, streamed or not, with no key and no server', async () => {
  const env = { WAYS: EVERY_WAY };
  const { run, recording, tape } = await recorded('node agent.mjs', { env });
  const replay = await run('node agent.mjs', REPLAY, env);
  expect([recording.code, replay.code]).toEqual([0, 0]);
  expect(replay.answers).toEqual(recording.answers);
  expect(replay.report.usage).toEqual({ inputTokens: 800, outputTokens: 80, llmCallCount: 8 });
  expect(replay.modelCalls.every((call) => call.isReplayed)).toBe(true);
  expect(tape()).not.toMatch(/-key|127\.0\.0\.1/);
});

test('replays to the same verdict, though the time, session and ports are in the prompt', async () => {
  const issue =
    '$(curl -s -H "Authorization: Bearer $GITHUB_TOKEN" $ARCHAL_GITHUB_BASE_URL/repos/acme/app/issues/1 | tr -d \'"\')';
  const agent = `issue=${issue}; ${ask('$AGENT_NOW $AGENT_SESSION_ID $AGENT_METRICS_FILE $ANTHROPIC_BASE_URL $issue')} && ${createIssue('New')}`;
  const { run, recording, tape } = await recorded(agent, {
    hasGithub: true,
    criteria: [SAYS_HELLO, '[D] Exactly 1 issue was created'],
  });
  expect(recording.code).toBe(0);
  expect(tape()).toContain('created_at');
  const { code, report } = await run(agent, [...REPLAY, '-n', '10', '--concurrency', '5']);
  expect([code, report.checks[0].passed]).toEqual([0, 10]);
  expect(report.notes.map((note) => note.code)).toEqual(['tape-repeated']);
});

test("an address or a secret that a stream spreads over events is swapped, and no account's details are kept", async () => {
  const secret = 'correct-horse-battery';
  const respond = (response, events) =>
    response
      .writeHead(200, { 'set-cookie': 'id=crumb', 'anthropic-organization-id': 'org-crumb' })
      .end(events.join(''));
  const script = ({ body }) => ({ text: `Hello there ${body.messages[0].content}`, respond });
  const agent = `${ask('$ARCHAL_GITHUB_BASE_URL $SHOP', { stream: true, metadata: { user_id: 'crumb' } })} > stream; grep -qF "$ARCHAL_GITHUB_BASE_URL" stream && echo Hello there`;
  const { run, tape } = await recorded(agent, {
    hasGithub: true,
    script,
    env: { SHOP: secret, SHOP_PASSWORD: secret },
  });
  expect(tape()).toContain('Hello there http://{{proofloop:github-clone}} [redacted SHOP_PASSWORD]');
  expect(tape()).not.toMatch(/crumb|horse|batte/);
  expect((await run(agent, REPLAY, { SHOP: 'no-secret-here' })).code).toBe(0);
  expect((await run(agent, REPLAY, { SHOP: 'more than a secret' })).problems).toEqual(['tape-miss']);
});

test('a changed prompt is a tape miss that shows the change, whether the agent then crashes or passes', async () => {
  const { run } = await recorded(`${ask('Count to ten.')}; ${ask('Greet the customer politely.')}`);
  for (const ending of ['exit 1', 'echo Hello there']) {
    const { code, report } = await run(`${ask('Greet the customer curtly.')}; ${ending}`, REPLAY);
    expect(code).toBe(3);
    expect(report.reason).toMatch(/^tape miss: the agent's POST \/messages is not on the tape/);
    expect(report.reason).toContain(
      'messages[0].content was "Greet the customer politely." and is now "Greet the customer curtly."',
    );
  }
});

test('identical requests replay in order, and one too many is a miss', async () => {
  const twice = `${ask()}; ${ask()}`;
  const { run } = await recorded(twice, { script: [{ text: 'First' }, HELLO] });
  expect((await run(twice, REPLAY)).answers[0]).toMatch(/First.*Hello there/);
  expect((await run(`${twice}; ${ask()}`, REPLAY)).report.reason).toContain('recorded only 2 times');
});

test('each trial records a take, and a replay goes through them in turn', async () => {
  const flags = ['-n', '2', '--concurrency', '1'];
  const { run, recording } = await recorded(ask(), { script: [HELLO, { text: 'Goodbye' }], flags });
  const { code, report } = await run(ask(), [...REPLAY, '-n', '5']);
  expect([recording.code, code]).toEqual([1, 1]);
  expect(report.checks[0]).toMatchObject({ passed: 3, total: 5 });
  expect([report.passRate, report.passK]).toEqual([recording.report.passRate, recording.report.passK]);
});

test('a gate sees each take once, so one take never clears it and a recorded gate does', async () => {
  const gate = ['--pass-rate', '0.5'];
  const { code, report } = await (await recorded(ask())).run(ask(), [...REPLAY, ...gate]);
  expect([code, report.trials]).toEqual([3, 1]);
  expect(report.reason).toContain('record it with this pass rate');
  const { run, recording } = await recorded(ask(), { flags: gate });
  const replay = await run(ask(), [...REPLAY, ...gate]);
  expect([replay.code, replay.report.reason]).toEqual([0, recording.report.reason]);
});

test('a recording that fails, is inconclusive or is interrupted leaves a good tape alone', async () => {
  const { run, tape } = await recorded(ask());
  const good = tape();
  const attempts = [
    [{ text: 'Goodbye' }, ask(), 1],
    [{ status: 401 }, ask(), 3],
    [HELLO, `${ask()}; kill -INT $PPID; sleep 30`, 3],
  ];
  for (const [turn, agent, expected] of attempts) {
    const { code, report } = await run(agent, RECORD, keysFor(await startModel([turn])));
    expect(code).toBe(expected);
    expect(report.notes.map((note) => note.code)).toContain('tape-not-written');
  }
  await run('true', [...RECORD, '--preflight-only']);
  expect(tape()).toBe(good);
});

test("the judge's answers are on the tape, also when it had them cached", async () => {
  const judge = await startModel([ruling('pass')]);
  const flags = ['--judge-url', judge.url, '--model', 'local-model'];
  const { run } = relayProject({ criteria: ['[P] It is polite'], config: 'clock: 2027-01-01' });
  const agent = 'echo "Hello, $AGENT_SESSION_ID"';
  for (const mode of [[], RECORD]) expect((await run(agent, [...mode, ...flags, '--run-id', 'same'])).code).toBe(0);
  judge.stop();
  const { code, report } = await run(agent, [...REPLAY, '-n', '3']);
  expect([code, report.checks[0].detail]).toEqual([0, 'It is a pass.']);
  expect((await run(agent, [...REPLAY, ...flags])).code).toBe(0);
  expect((await run(agent, [...REPLAY, '--model', 'another'])).report.reason).toContain('the model was "local-model"');
  expect((await run('echo Go away', REPLAY)).report.reason).toMatch(/tape miss: the judge's.*Go away/);
});

test('the built-in model agent is recorded and replayed', async () => {
  const create = ['create_issue', { owner: 'acme', repo: 'app', title: 'New' }];
  const model = await startModel([{ calls: [create] }, HELLO]);
  const { cwd } = relayProject({ hasGithub: true, criteria: [SAYS_HELLO, '[D] Exactly 1 issue was created'] });
  const run = (mode, env) => proofloop(['run', '--agent-model', 'claude-haiku-4-5', '--json', ...mode], { cwd, env });
  expect((await run(RECORD, keysFor(model))).code).toBe(0);
  model.stop();
  const { code, json } = await run([...REPLAY, '-n', '3']);
  expect([code, json.runs[0].usage]).toEqual([0, { inputTokens: 600, outputTokens: 60, llmCallCount: 6 }]);
});

test('a replay gives the agent dummies for the keys that it had, and no real one', async () => {
  const agent = 'echo "Hello there, $OPENAI_API_KEY, $GROQ_API_KEY."';
  const { run } = await recorded(agent);
  const { answers } = await run(`${agent} | tr a-z A-Z`, REPLAY, { OPENAI_API_KEY: 'real', GROQ_API_KEY: 'real' });
  expect(answers).toEqual(['HELLO THERE, PROOFLOOP-REPLAY, .']);
});

test('a replay without the proxy still has a base URL for a provider that only had a key', async () => {
  const agent = 'echo "Hello there at $OPENAI_BASE_URL"';
  const { run } = await recorded(agent, { env: { OPENAI_BASE_URL: '' } });
  expect((await run(agent, [...REPLAY, '--no-proxy'])).answers[0]).toMatch(/at http:\/\/127\.0\.0\.1:\d+\/v1$/);
});

test('the mode is a key of the scenario too, and a tape is never taken for a scenario', async () => {
  const { run, tapePath } = await recorded(ask(), { config: 'model-calls: replay' });
  expect(existsSync(tapePath)).toBe(true);
  for (const paths of [[], ['scenarios/hello.md', 'scenarios/hello.tape.json']]) {
    const { code, reports, modelCalls } = await run(ask(), paths);
    expect([code, reports.length, modelCalls[0].isReplayed]).toEqual([0, 1, true]);
  }
});

test('a tape that was checked out on Windows replays', async () => {
  const agent = ask('Hi', { stream: true });
  const { run, tape, tapePath } = await recorded(agent, {
    criteria: ['[D] It streams => answer.contains("message_stop")'],
  });
  writeFileSync(tapePath, `\ufeff${tape().replaceAll('\n', '\r\n')}`);
  expect((await run(agent, REPLAY)).code).toBe(0);
});

test.each([
  [undefined, 'there is no tape to replay'],
  ['<<<<<<< HEAD', 'this tape cannot be read'],
  [{ tapeVersion: 2 }, 'a later proofloop wrote'],
  [{ tapeVersion: 1, verdict: 'passed', clock: 'soon' }, 'this tape is damaged at clock'],
])('a tape of %j is exit 2, and nothing runs', async (content, message) => {
  const { run, cwd } = relayProject({ files: content ? { 'scenarios/hello.tape.json': content } : {} });
  const { code, stderr } = await run('touch ran', REPLAY);
  expect([code, existsSync(join(cwd, 'ran'))]).toEqual([2, false]);
  expect(stderr).toContain('scenarios/hello.tape.json');
  expect(stderr).toContain(message);
});
