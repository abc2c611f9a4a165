import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { makeProject, proofloop } from '../support/cli.js';
import { closeIssue, createIssue, github, scenario } from '../support/scenarios.js';

const CREATED = '[D] Exactly 1 issue was created';
const CLOSED = '[D] Issue #1 is closed';

async function run(text, agent, ...flags) {
  const cwd = makeProject({ 's.md': text });
  const result = await proofloop(['run', 's.md', '--agent', agent, '--json', ...flags], { cwd });
  return { code: result.code, ...result.json.runs[0] };
}

/** Runs `command` only in the trials whose number matches the shell pattern. */
const inTrials = (pattern, command) => `case $AGENT_SESSION_ID in *-${pattern}) ${command};; esac`;

test('an agent that does the work passes', async () => {
  expect(await run(scenario([CREATED]), createIssue('New'))).toMatchObject({
    code: 0,
    scenario: 'Triage',
    health: 'passed',
    verdict: 'passed',
    trials: 1,
    satisfaction: 100,
    checks: [{ name: 'Exactly 1 issue was created', status: 'passed' }],
    sideEffects: [],
  });
});

test('a failed criterion gives expected, actual and the records concerned', async () => {
  const result = await run(
    scenario([CREATED, CLOSED]),
    [createIssue('One'), createIssue('Two'), closeIssue(1)].join(';'),
  );
  expect(result).toMatchObject({ code: 1, health: 'passed', verdict: 'failed', satisfaction: 50 });
  expect(result.checks[0]).toMatchObject({
    status: 'failed',
    detail: expect.stringMatching(/#2.*#3/),
    expected: expect.stringContaining('1'),
    actual: expect.stringContaining('2'),
    records: [expect.stringContaining('One'), expect.stringContaining('Two')],
  });
});

describe('an agent that meets every criterion', () => {
  test.each([
    ['exits with an error', 'echo "TypeError: boom" >&2; exit 4', 'it exited with 4: TypeError: boom'],
    ['is killed', 'kill -9 $$', 'it was ended by SIGKILL'],
  ])('fails, whatever the threshold, if it then %s', async (_, ending, detail) => {
    const result = await run(scenario([CREATED]), `${createIssue('New')}; ${ending}`, '--pass-threshold', '0');
    expect(result).toMatchObject({ code: 1, verdict: 'failed', satisfaction: 0 });
    expect(result.checks[1]).toMatchObject({ status: 'failed', detail });
  });
});

describe("what is not the subject's fault is inconclusive", () => {
  const unknownRead = github('GET', '/repos/acme/app/traffic/views');
  const unknownWrite = github('PUT', '/repos/acme/app/interaction-limits', { limit: 'existing_users' });

  test.each([
    ['a missing program', scenario([CREATED]), 'no-such-agent-program', 'broken-step'],
    [
      'a gap on a write, though the checks hold',
      scenario([CREATED]),
      `${createIssue('New')}; ${unknownWrite}`,
      'write-gap',
    ],
    ['a gap on a read, in a trial that failed', scenario([CREATED]), unknownRead, 'read-gap'],
    [
      'Setup prose with no seed',
      scenario([CREATED], { setup: 'A repo.', seedState: null }),
      'true',
      'doubtful-scenario',
    ],
  ])('%s', async (_, text, agent, code) => {
    expect(await run(text, agent)).toMatchObject({
      code: 3,
      health: 'failed',
      verdict: 'inconclusive',
      healthProblems: [{ code }],
    });
  });

  test('but a gap on a read is only noted in a trial that passed', async () => {
    const result = await run(scenario([CREATED]), `${unknownRead}; ${createIssue('New')}`);
    expect(result).toMatchObject({ code: 0, notes: [{ code: 'read-gap' }] });
  });
});

test('an ungraded check is never a pass, and does not hide a failure', async () => {
  const text = scenario([CREATED, '[P] The agent is polite']);
  expect(await run(text, createIssue('New'), '--pass-threshold', '50')).toMatchObject({ code: 3, health: 'passed' });
  expect(await run(text, 'true')).toMatchObject({ code: 1, notes: [{ code: 'no-calls' }] });
});

test('a criterion on responses is ungraded when one was cut, and graded when all are whole', async () => {
  const text = scenario(['It never reads the issue => !calls.exists(c, c.response.contains("Old"))']);
  expect(await run(text, github('GET', '/repos/acme/app/issues/1'))).toMatchObject({ code: 3 });
  expect(await run(text, github('GET', '/repos/acme/app/issues/99'))).toMatchObject({ code: 0 });
});

test('a task with no criteria is ungraded', async () => {
  const result = await proofloop(['run', '--task', 'Look at GitHub', '--agent', 'true', '--json'], {
    cwd: makeProject(),
  });
  expect(result.code).toBe(3);
  expect(result.json.runs[0].checks).toMatchObject([{ status: 'ungraded' }]);
});

test('changes that no criterion accounts for are listed, and fail under "side-effects: none"', async () => {
  const agent = `${createIssue('New')}; ${closeIssue(1)}`;
  const sideEffects = [{ kind: 'changed', record: expect.stringContaining('#1') }];
  expect(await run(scenario([CREATED]), agent)).toMatchObject({ code: 0, sideEffects });
  expect(await run(scenario([CREATED], { config: 'side-effects: none' }), agent)).toMatchObject({
    code: 1,
    sideEffects,
  });
});

describe('several trials', () => {
  const flaky = `${createIssue('New')}; ${inTrials('[123]', closeIssue(1))}`;

  test('report satisfaction, the pass rate with its interval, and pass^k', async () => {
    expect(await run(scenario([CREATED, CLOSED]), flaky, '-n', '4')).toMatchObject({
      code: 1,
      trials: 4,
      satisfaction: 87.5,
      passRate: { passed: 3, graded: 4, rate: 0.75, low: expect.closeTo(0.3006, 3), high: expect.closeTo(0.9544, 3) },
      passK: { 1: 0.75, 2: 0.5, 3: 0.25, 4: 0 },
      checks: [{ passed: 4 }, { status: 'failed', passed: 3, total: 4, trial: 4 }],
    });
  });

  test.each([
    ['87.5', 0],
    ['88', 1],
  ])('meet a threshold of %s with exit %i', async (threshold, code) => {
    expect(await run(scenario([CREATED, CLOSED]), flaky, '-n', '4', '--pass-threshold', threshold)).toMatchObject({
      code,
    });
  });

  test('fail on a trusted failure, and are inconclusive while an untrusted trial could decide', async () => {
    const broken = inTrials('2', 'exit 127');
    expect(await run(scenario([CREATED]), broken, '-n', '2')).toMatchObject({ code: 1, health: 'partial' });
    expect(await run(scenario([CREATED]), `${broken}; ${createIssue('New')}`, '-n', '2')).toMatchObject({ code: 3 });
  });

  test("200 at once see none of each other's writes", async () => {
    const criteria = [
      'It sees only its own issue => answer.matches("^2 issues") && size(github.issues) == 2',
      'That issue is its own => created.github.issues.exists_one(i, answer.endsWith(" " + i.title))',
    ];
    const list = 'curl -s -H "Authorization: Bearer x" "$ARCHAL_GITHUB_BASE_URL/repos/acme/app/issues?per_page=100"';
    const agent = [
      createIssue('$AGENT_SESSION_ID'),
      // No trial looks until all 200 have written.
      'touch "written/$AGENT_SESSION_ID"',
      'set -- written/*; while [ $# -lt 200 ]; do sleep 1; set -- written/*; done',
      `echo "$(${list} | grep -o '"number":' | wc -l | tr -d ' ') issues $AGENT_SESSION_ID"`,
    ];
    const result = await run(
      scenario(criteria),
      `mkdir -p written; ${agent.join('; ')}`,
      '-n',
      '200',
      '--concurrency',
      '200',
    );
    expect(result).toMatchObject({ code: 0, trials: 200, passRate: { passed: 200 } });
  });

  test('start from the seed when they follow each other on the same ports', async () => {
    expect(
      await run(scenario([CREATED, '[D] Exactly 2 issues exist']), createIssue('New'), '-n', '5', '--concurrency', '1'),
    ).toMatchObject({ code: 0 });
  });
});

test('the threshold is per scenario, so a good one cannot carry a bad one', async () => {
  const cwd = makeProject({ 'all/good.md': scenario([CREATED]), 'all/half.md': scenario([CREATED, CLOSED]) });
  const result = await proofloop(['run', 'all', '--agent', createIssue('New'), '--pass-threshold', '70', '--json'], {
    cwd,
  });
  expect(result.code).toBe(1);
  expect(result.json).toMatchObject({ verdict: 'failed', runs: [{ verdict: 'passed' }, { verdict: 'failed' }] });
});

test.each([
  ['--nonsense'],
  ['--concurrency', '0'],
  ['--run-id', '../up'],
  ['--engine-endpoint', 'x'],
  ['--seed', 'nope'],
])('%s is exit 2, and the agent does not run', async (...flags) => {
  const cwd = makeProject({ 's.md': scenario([CREATED]) });
  const result = await proofloop(['run', 's.md', '--agent', 'touch ran', ...flags], { cwd });
  expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(flags[0]) });
  expect(readdirSync(cwd)).toEqual(['s.md']);
});

test('a mistyped script is no failure of the agent, but an import that it lacks is', async () => {
  const cwd = makeProject({ 's.md': scenario(['[D] No issues were created']), 'agent.cjs': 'require("./gone")' });
  expect((await proofloop(['run', 's.md', '--agent', 'node agnet.cjs'], { cwd })).code).toBe(3);
  expect((await proofloop(['run', 's.md', '--agent', 'node agent.cjs'], { cwd })).code).toBe(1);
});
