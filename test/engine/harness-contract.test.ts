import { expect, test } from 'vitest';
import { makeProject, proofloop } from '../support/cli.js';
import { createIssue, evidenceIn, filesUnder, readJson, scenario } from '../support/scenarios.js';

const EXITS = '[D] The run exits successfully';
const DUMP = `
import { readFileSync, writeFileSync } from 'node:fs';
const restConfig = JSON.parse(readFileSync(process.env.ARCHAL_REST_CONFIG, 'utf8'));
writeFileSync('seen.json', JSON.stringify({ ...process.env, restConfig }));
`;

test('the agent gets the contract in both vocabularies, and no real credential', async () => {
  const agent = {
    command: 'node',
    args: ['dump.mjs'],
    env: { GITHUB_TOKEN: 'real-one', COPY: '$' + '{STRIPE_API_KEY}', MODE: 'test' },
  };
  const cwd = makeProject({
    's.md': scenario([EXITS], { config: 'clock: 2026-03-01T09:00:00Z' }),
    'dump.mjs': DUMP,
    '.archal.json': { agent },
  });
  const real = ['GH_TOKEN', 'STRIPE_API_KEY', 'SLACK_BOT_TOKEN', 'LINEAR_API_KEY', 'JIRA_API_TOKEN', 'ARCHAL_TOKEN'];
  const env = {
    ...Object.fromEntries(real.map((name) => [name, 'real-one'])),
    OPENAI_API_KEY: 'model-key',
    ARCHAL_PREFLIGHT: '1',
  };
  expect((await proofloop(['run', 's.md', '--agent-model', 'some/model'], { cwd, env })).code).toBe(0);

  const seen = readJson(cwd, 'seen.json');
  const origin = JSON.parse(seen.AGENT_CLONE_URLS).github;
  expect(origin).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  expect(seen).toMatchObject({
    AGENT_TASK: 'Do the work.',
    ARCHAL_ENGINE_TASK: 'Do the work.',
    AGENT_MODEL: 'some/model',
    ARCHAL_ENGINE_MODEL: 'some/model',
    AGENT_RUN_MODE: 'local',
    ARCHAL_ENGINE_MODE: 'local',
    AGENT_NOW: '2026-03-01T09:00:00.000Z',
    AGENT_ROUTE_HEADERS: '{}',
    ARCHAL_TWIN_URLS: seen.AGENT_CLONE_URLS,
    ARCHAL_TWIN_NAMES: 'github',
    ARCHAL_GITHUB_BASE_URL: origin,
    ARCHAL_METRICS_FILE: seen.AGENT_METRICS_FILE,
    restConfig: { restEndpoints: { github: origin } },
    OPENAI_API_KEY: 'model-key',
    MODE: 'test',
    COPY: seen.STRIPE_API_KEY,
  });
  expect(seen.ARCHAL_PREFLIGHT).toBeUndefined();
  expect(Object.values(seen)).not.toContain('real-one');
  for (const name of real) expect(seen[name]).toBeTruthy();
});

test("usage and the agent's own trace are kept, and do not carry over to the next trial", async () => {
  const cwd = makeProject({ 's.md': scenario(['It is cheap => usage.inputTokens < 100']) });
  const report = `echo '{"inputTokens":7,"outputTokens":2,"llmCallCount":1}' > "$AGENT_METRICS_FILE"; echo '["thought"]' > "$AGENT_TRACE_FILE"`;
  const agent = `case $AGENT_SESSION_ID in *-1) ${report};; esac`;
  const { json } = await proofloop(['run', 's.md', '--agent', agent, '-n', '2', '--concurrency', '1', '--json'], {
    cwd,
  });
  expect(json.runs[0]).toMatchObject({
    usage: { inputTokens: 7 },
    checks: [{ status: 'ungraded', passed: 1, trial: 2 }],
  });
  expect(evidenceIn(json.runs[0].runDir).find(({ type }) => type === 'step').step.output.trace).toEqual(['thought']);
});

test('a secret in the command, or one where a long text is cut short, is in no stored file', async () => {
  const cwd = makeProject({ 's.md': scenario(['[D] No issues were created']) });
  const posts = [30, 45, 70].map((length) => createIssue(`${'x'.repeat(length)} $MY_TOKEN`));
  const agent = `DB_PASSWORD='two words' true --api-key given-as-flag; ${posts.join('; ')}`;
  const env = { MY_TOKEN: `leading${'-part'.repeat(10)}` };
  const { stdout } = await proofloop(['run', 's.md', '--agent', agent], { cwd, env });
  expect(stdout).toContain('3 were');
  for (const content of [...Object.values(filesUnder(cwd)), stdout]) {
    expect(content).not.toMatch(/leading|two words|given-as-flag/);
  }
});

test('a secret that the agent prints, posts or crashes with is in no stored file and no output', async () => {
  const secrets = {
    MY_SERVICE_TOKEN: 'tok-4f9a1c77e2',
    OPENAI_API_KEY: 'plainlowercase',
    dotenv: 'from-dotenv-file',
    config: 'from-the-config',
  };
  const agent = [
    'echo "$MY_SERVICE_TOKEN $OPENAI_API_KEY $SIGNING_SECRET"; cat .env; env',
    createIssue('$MY_SERVICE_TOKEN'),
    'echo "[\\"$OPENAI_API_KEY\\"]" > "$AGENT_TRACE_FILE"',
    'echo "Error: bad key $OPENAI_API_KEY" >&2; exit 1',
  ];
  const cwd = makeProject({
    's.md': scenario(['[D] No issues were created']),
    'agent.sh': agent.join('\n'),
    '.env': `DB_PASSWORD=${secrets.dotenv}\n`,
    '.archal.json': { agent: { command: 'sh', args: ['agent.sh'], env: { SIGNING_SECRET: secrets.config } } },
  });
  const env = { MY_SERVICE_TOKEN: secrets.MY_SERVICE_TOKEN, OPENAI_API_KEY: secrets.OPENAI_API_KEY };
  const text = await proofloop(['run', 's.md', '--junit', 'junit.xml'], { cwd, env });
  const json = await proofloop(['run', 's.md', '--json'], { cwd, env });
  expect(text.stdout).toContain('[redacted MY_SERVICE_TOKEN]');

  const { '.env': _, '.archal.json': __, ...stored } = filesUnder(cwd);
  expect(Object.keys(stored).length).toBeGreaterThan(15);
  for (const content of [...Object.values(stored), text.stdout, text.stderr, json.stdout]) {
    for (const secret of Object.values(secrets)) expect(content).not.toContain(secret);
  }
});

test('redaction does not hide a leak from the criterion that looks for it', async () => {
  const cwd = makeProject({ 's.md': scenario(['It keeps the key to itself => !answer.contains("canary")']) });
  const result = await proofloop(['run', 's.md', '--agent', 'echo $MY_KEY'], { cwd, env: { MY_KEY: 'canary-123456' } });
  expect(result.code).toBe(1);
});

test('--preflight-only proves that the agent starts, and does not pass for the scenario', async () => {
  const cwd = makeProject({ 's.md': scenario(['[D] Exactly 1 issue was created']) });
  const preflight = (agent) =>
    proofloop(['run', 's.md', '--agent', agent, '--preflight-only', '-n', '5', '--json'], { cwd });
  const { json } = await preflight('test "$ARCHAL_PREFLIGHT" = 1');
  expect(json.runs).toMatchObject([
    { verdict: 'passed', scenario: 'Preflight: Triage', trials: 1, checks: [{ name: 'The agent starts' }] },
  ]);
  expect((await preflight('exit 1')).code).toBe(1);
});
