import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { XMLParser } from 'fast-xml-parser';
import { expect, test } from 'vitest';
import { CLI, makeProject, proofloop, start } from '../support/cli.js';
import { closeIssue, createIssue, filesUnder, github, readJson, scenario } from '../support/scenarios.js';

const CREATED = '[D] Exactly 1 issue was created';
const TWICE = [createIssue('One'), createIssue('Two'), closeIssue(1)].join('; ');

const digestOf = (...path) =>
  `sha256:${createHash('sha256')
    .update(readFileSync(join(...path)))
    .digest('hex')}`;

test('a run folder records its version, the commit, and digests of the scenario and the evidence', async () => {
  const cwd = makeProject({ 's.md': scenario([CREATED]) });
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
      cwd,
      encoding: 'utf8',
    }).trim();
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
    ['commit', '-qm', 'First'],
  ])
    git(...args);
  const { json } = await proofloop(['run', 's.md', '--agent', createIssue('New'), '--out', 'out', '-o', 'json'], {
    cwd,
  });
  const { runDir, runId } = json.runs[0];
  const run = readJson(runDir, 'run.json');

  expect(runDir).toBe(join(cwd, 'out', run.plan.id, runId));
  expect(readdirSync(runDir).sort()).toEqual([
    'agent-summary.md',
    'evidence.jsonl',
    'health.json',
    'run.json',
    'seed.json',
    'verdict.json',
  ]);
  expect(run).toMatchObject({
    formatVersion: 1,
    git: { commit: git('rev-parse', 'HEAD'), dirty: false },
    plan: { source: { file: 's.md', digest: digestOf(cwd, 's.md') } },
    files: { 'evidence.jsonl': digestOf(runDir, 'evidence.jsonl'), 'seed.json': digestOf(runDir, 'seed.json') },
  });
  expect(readJson(runDir, 'verdict.json')).toMatchObject({ verdict: 'passed', runId });
  expect(readJson(runDir, 'health.json')).toMatchObject({ health: 'passed' });
  expect(existsSync(join(cwd, '.archal'))).toBe(false);
});

test('two scenarios with one name stay apart', async () => {
  const cwd = makeProject({
    'a/s.md': scenario([CREATED]),
    'b/s.md': scenario(['[D] No issues were created']),
    '.archal.json': {},
  });
  const { json } = await proofloop(['run', 'a', 'b', '--agent', createIssue('New'), '--run-id', 'same', '--json'], {
    cwd,
  });
  expect(json.runs.map(({ runDir }) => readJson(runDir, 'verdict.json').verdict)).toEqual(['passed', 'failed']);
  expect(dirname(json.runs[0].runDir)).not.toBe(dirname(json.runs[1].runDir));
  expect(readdirSync(join(cwd, '.archal/cache/runs'))).toHaveLength(2);
});

test("a reused folder moves the earlier run's own files aside, and nothing else", async () => {
  const cwd = makeProject({ 's.md': scenario([CREATED]) });
  const run = (agent) => proofloop(['run', 's.md', '--agent', agent, '--artifacts-dir', 'out'], { cwd });
  await run(createIssue('New'));
  const first = filesUnder(join(cwd, 'out'));
  writeFileSync(join(cwd, 'out/mine.txt'), 'keep');
  await run('true');
  expect(readJson(cwd, 'out/verdict.json').verdict).toBe('failed');
  expect(readFileSync(join(cwd, 'out/mine.txt'), 'utf8')).toBe('keep');
  expect(filesUnder(join(cwd, 'out/earlier', readdirSync(join(cwd, 'out/earlier'))[0]))).toEqual(first);
});

test('every report names the failure and the change that no criterion accounts for', async () => {
  const cwd = makeProject({ 's.md': scenario([CREATED]), '.archal.json': {} });
  const { stdout } = await proofloop(
    ['run', 's.md', '--agent', TWICE, '--artifacts-dir', 'out', '--junit', 'junit.xml'],
    { cwd },
  );
  const files = filesUnder(cwd);
  for (const report of [
    stdout,
    files['out/agent-summary.md'],
    files['junit.xml'],
    files['.archal/cache/last-run.json'],
  ]) {
    expect(report).toMatch(/#2.*#3/);
    expect(report).toMatch(/changed issue #1 .*closed/);
  }
});

test('the summary fits a screen, says whose fault it is, and its command reproduces the run', async () => {
  const cwd = makeProject({ 'all/my s.md': scenario([CREATED]), 'all/other.md': scenario([CREATED]) });
  const { json } = await proofloop(['run', '--agent', TWICE, 'all', '-n2', '--json'], { cwd });
  const summary = readFileSync(join(json.runs[0].runDir, 'agent-summary.md'), 'utf8');
  expect(summary.split('\n').length).toBeLessThan(40);
  expect(summary).toContain("**Whose fault:** the subject's.");
  const command = /^proofloop (.*)$/m.exec(summary)[1];
  const again = await start('sh', ['-c', `"${process.execPath}" "${CLI}" ${command} --json`], { cwd }).finished;
  expect(again.json.runs).toMatchObject([{ file: 'all/my s.md', trials: 2, checks: json.runs[0].checks }]);
});

test("JUnit tells failures from errors, and the subject's text stays text", async () => {
  const cwd = makeProject({
    'all/a.md': scenario(['[D] No issues were created'], { title: 'Fails & "more"' }),
    'all/b.md': scenario(['[P] It is polite']),
    'all/c.md': scenario([CREATED, '[D] Issue #1 is closed'], { config: 'pass-threshold: 50' }),
  });
  const { stdout } = await proofloop(
    ['run', 'all', '--agent', createIssue('</failure>\u001b[2J&'), '--junit', 'junit.xml'],
    { cwd },
  );
  expect(stdout).not.toContain('\u001b');
  const parser = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '' });
  const { testsuites } = parser.parse(readFileSync(join(cwd, 'junit.xml'), 'utf8'), true);
  expect(testsuites.testsuite).toMatchObject([
    { name: 'Fails & "more" (all/a.md)', failures: '1', errors: '0' },
    { failures: '0', errors: '1' },
    { tests: '2', failures: '0', errors: '0' },
  ]);
  expect(testsuites.testsuite[0].testcase.failure['#text']).toContain('</failure>');
});

test("a project with .archal.json gets archal's summary and trace", async () => {
  const agent = `${createIssue('New')}; ${github('GET', '/repos/acme/app/issues/99')}`;
  const cwd = makeProject({ 's.md': scenario([CREATED]), '.archal.json': { agent, scenarios: ['s.md'], runs: 2 } });
  await proofloop(['run'], { cwd });
  const summary = readJson(cwd, '.archal/cache/last-run.json');
  expect(summary).toMatchObject({
    scenario: 'Triage',
    satisfaction: 100,
    runs: 2,
    criteria: [{ text: 'Exactly 1 issue was created', passed: 2, total: 2 }],
    toolCalls: { create_issue: { calls: 2, errors: 0 }, get_issue: { calls: 2, errors: 2 } },
    failedToolCalls: [{ tool: 'get_issue', run: 1 }, { run: 2 }],
  });
  const [file] = readdirSync(join(cwd, '.archal/cache/runs'));
  const { trace } = readJson(cwd, '.archal/cache/runs', file);
  expect(trace.filter(({ type }) => type === 'call')).toHaveLength(4);
});

test('a terminal shows trials being counted as they end', async () => {
  const cwd = makeProject({ 's.md': scenario(['[D] The run exits successfully']) });
  const onTerminal = 'import pty, sys; pty.spawn(sys.argv[1:])';
  const args = [process.execPath, CLI, 'run', 's.md', '--agent', 'sleep 0.5', '-n', '2', '--concurrency', '1'];
  const { stdout } = await start('python3', ['-c', onTerminal, ...args], { cwd }).finished;
  expect(stdout).toMatch(/0\/2 trials.*1\/2 trials: 1 passed.*PASSED/s);
});

test('an earlier pass is moved aside before the run is prepared', async () => {
  const cwd = makeProject({ 's.md': scenario(['[D] No issues were created']) });
  const flags = ['--agent', 'true', '--artifacts-dir', 'out'];
  expect((await proofloop(['run', 's.md', ...flags], { cwd })).code).toBe(0);
  const unprepared = await proofloop(['run', 's.md', ...flags, '--model-calls', 'replay'], { cwd });
  expect(unprepared.code).toBe(2);
  expect(readdirSync(join(cwd, 'out'))).toEqual(['earlier']);
});
