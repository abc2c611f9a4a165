import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { makeProject, proofloop } from '../support/cli.js';
import { scenario } from './support.js';

const STALE = `# Close the old issue

## Prompt
Close the stale issue on GitHub.

## Success Criteria
- [D] Exactly 1 issue was closed
- [D] Issue #2 is still open
- [P] The closing comment is polite

## Config
tags: smoke

## Seed State
\`\`\`yaml
github:
  issues:
    - { repo: acme/app, title: Old, updated_at: -120d }
    - { repo: acme/app, title: New }
\`\`\`

## Notes
For people.
`;

const onGitHub = (criteria, config = '') => scenario({ criteria, config: `clones: github\n${config}` });

describe('check', () => {
  test('shows the plan, each expression, and what an idle agent already passes', async () => {
    const cwd = makeProject({ 'stale.md': STALE });
    const { code, stdout } = await proofloop(['check', 'stale.md'], { cwd });
    expect(code).toBe(0);
    expect(stdout).toMatch(/Clones +github \(seed empty \+ Seed State\)/);
    expect(stdout).toMatch(
      /was closed\n +=> .*issues.*\n {2}\[D\] Issue #2 is still open\n +=> .*\n.*already passes it/,
    );
    expect(stdout).toContain('The section "Notes" (line 22) reaches neither the agent nor the judge.');
    expect(stdout).toContain('Not ready to run: no agent is named.');
    expect(stdout).not.toContain('Warning');
    expect(readdirSync(cwd)).toEqual(['stale.md']);
  });

  test('warns of each way in which an idle agent would get through', async () => {
    const cwd = makeProject({
      'a.md': onGitHub('- [D] No issues were created\n- [D] The run exits successfully'),
      'b.md': onGitHub('- [D] No issues were closed\n- [D] Exactly 1 issue was created', 'pass-threshold: 50'),
      'c.md': onGitHub('- [D] No issues were created\n- [P] It explains why'),
      'd.md': STALE,
    });
    const { code, json } = await proofloop(['check', '.', '--json'], { cwd });
    expect(code).toBe(0);
    expect(json.scenarios.map(({ idleAgentPasses, warnings }) => [idleAgentPasses, warnings.join()])).toEqual([
      [true, expect.stringContaining('would pass this scenario')],
      [true, expect.stringContaining('would reach the pass threshold of 50')],
      [false, expect.stringContaining('fails no criterion')],
      [false, ''],
    ]);
    expect(json.scenarios[3].checks.map(({ idle }) => idle)).toEqual(['failed', 'passed', 'ungraded']);
    expect((await proofloop(['check', 'a.md'], { cwd })).stdout).toContain(
      'Warning: An agent that does nothing would pass',
    );
  });

  test('reports every problem of every file at once, also as JSON', async () => {
    const cwd = makeProject({
      'a.md': STALE.replace('title: New', 'titel: New').replace('is still open', 'is over the moon'),
      'b.md': onGitHub('- [P] Fine', 'seed: stale-isues'),
      'c.md': STALE,
    });
    const { code, stderr, json } = await proofloop(['check', '.', '--json'], { cwd });
    expect(code).toBe(2);
    expect(stderr).toMatch(/a\.md:19: github\.issues\[1\]\.titel: unknown key "titel"\n {2}Did you mean "title"/);
    expect(stderr).toContain('a.md:8: ');
    expect(stderr).toMatch(/b\.md:11: seed: .*\n {2}Did you mean "stale-issues"/);
    expect(json).toMatchObject({ valid: false, scenarios: [{ file: 'c.md' }] });
    expect(json.problems).toContainEqual(expect.objectContaining({ file: 'b.md', line: 11, place: 'seed' }));
  });

  test('every flag reaches the plan', async () => {
    const cwd = makeProject({
      's.md': onGitHub('- [P] Fine', 'runs: 9\ntags: a'),
      'ci.json': { sandbox: true },
      'more.json': { github: { repos: [{ full_name: 'acme/more' }] } },
      'h/harness.js': '',
    });
    const flags = `-c ci.json --tag a --twin github --clone slack --harness-dir h --agent-model small -n 2 -t 5
      --seed github:stale-issues --seed more.json --clock 2027-01-31 --rate-limit 7 -m large --pass-threshold 75
      --judge-url http://localhost:1/v1 --read-only --egress a.example.com --egress b.example.com`;
    const args = ['check', 's.md', '--json', '--fault', 'github POST /repos/*/*/issues slow 2', ...flags.split(/\s+/)];
    const { json } = await proofloop(args, { cwd });
    expect(json.scenarios[0].plan).toMatchObject({
      trials: 2,
      passThreshold: 75,
      world: {
        clones: [{ name: 'slack' }, { name: 'github', seed: 'stale-issues', overlays: [{ repos: [{}] }] }],
        clock: '2027-01-31T00:00:00.000Z',
        rateLimit: 7,
        faults: [{ kind: 'slow', nth: 2 }],
      },
      network: { routed: true, sandbox: true, egress: ['a.example.com', 'b.example.com'] },
      judge: { model: 'large', url: 'http://localhost:1/v1' },
      checks: [{ kind: 'judged' }, { kind: 'side-effects' }],
    });
    expect(json.scenarios[0].plan.proof.nodes.agent.params).toMatchObject({
      model: 'small',
      timeoutMs: 5000,
      agent: { command: { args: [join(cwd, 'h/harness.js')] } },
    });
    const inline = ['check', '--task', 'Read GitHub', '--no-proxy', '--side-effects', 'none', '--json'];
    expect((await proofloop(inline, { cwd })).json.scenarios[0].plan).toMatchObject({
      network: { routed: false },
      checks: [{ kind: 'side-effects' }],
    });
  });

  test('bad flag values are all named', async () => {
    const args = ['check', 's.md', '-n', '0', '-t', 'soon', '--egress', '', '--read-only', '--side-effects', 'allow'];
    const { code, stdout, stderr } = await proofloop(args, { cwd: makeProject({ 's.md': STALE }) });
    expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
    expect(stderr.match(/^--[\w-]+/gm)).toEqual(['--runs', '--timeout', '--egress', '--read-only']);
  });

  test('prints no secret that the shell put into the command', async () => {
    const secret = 'hunter2-hunter2-hunter2';
    const options = { cwd: makeProject({ 's.md': STALE }), env: { MY_API_KEY: secret } };
    for (const format of [[], ['--json']]) {
      const { stdout } = await proofloop(['check', 's.md', '--agent', `agent --key ${secret}`, ...format], options);
      expect(stdout).toContain('agent --key [redacted MY_API_KEY]');
    }
  });
});

describe('init', () => {
  test('gives a scenario that is refused with the stub, failed by an idle agent and passed by a working one', async () => {
    const cwd = makeProject();
    expect((await proofloop(['init'], { cwd })).stdout).toContain('Make harness.mjs call your agent');
    const checked = await proofloop(['check', '--json'], { cwd });
    expect(checked.json).toMatchObject({ valid: true, scenarios: [{ idleAgentPasses: false, warnings: [] }] });
    expect(await proofloop(['run'], { cwd })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('still the stub'),
    });

    const harness = join(cwd, 'harness.mjs');
    const unmarked = readFileSync(harness, 'utf8').replace(/^.*\n/, '');
    writeFileSync(harness, unmarked.replace(/throw .*/, "return 'Done';"));
    expect((await proofloop(['run'], { cwd })).code).toBe(1);
    const work = `await fetch(JSON.parse(process.env.AGENT_CLONE_URLS).github + '/repos/acme/app/issues', {
      method: 'POST',
      headers: { authorization: 'Bearer x', 'content-type': 'application/json' },
      body: JSON.stringify({ title: /"(.*)"/.exec(task)[1] }),
    });`;
    writeFileSync(harness, unmarked.replace(/throw .*/, work));
    expect((await proofloop(['run'], { cwd })).code).toBe(0);
  });

  test('overwrites nothing', async () => {
    const files = { 'proofloop.json': '{}', 'harness.mjs': 'mine', 'scenarios/first-run.md': 'mine' };
    const cwd = makeProject(files);
    const { code, stdout } = await proofloop(['init'], { cwd });
    expect(code).toBe(0);
    expect(stdout).not.toContain('Wrote');
    for (const [path, text] of Object.entries(files)) expect(readFileSync(join(cwd, path), 'utf8')).toBe(text);
  });

  test('does not shadow .archal.json, even from a folder below it', async () => {
    const root = makeProject({ '.archal.json': { agent: 'mine' }, 'src/a.js': '' });
    await proofloop(['init'], { cwd: join(root, 'src') });
    expect(readdirSync(root).sort()).toEqual(['.archal.json', 'scenarios', 'src']);
    expect(existsSync(join(root, 'src/proofloop.json'))).toBe(false);
  });
});

describe('lists', () => {
  test('scenario list shows the sound ones, and then exits 2 for a broken one', async () => {
    const cwd = makeProject({ 'scenarios/a.md': STALE, 'scenarios/b.md': onGitHub('- [P] Fine') });
    const tagged = await proofloop(['scenario', 'list', '--tag', 'smoke', '--json'], { cwd });
    expect(tagged).toMatchObject({
      code: 0,
      json: { scenarios: [{ file: 'scenarios/a.md', criteria: 3, clones: ['github'] }] },
    });
    writeFileSync(join(cwd, 'scenarios/b.md'), onGitHub('- [P] Fine', 'run: 2'));
    const { code, stdout, stderr } = await proofloop(['scenario', 'list'], { cwd });
    expect(code).toBe(2);
    expect(stdout).toMatch(/scenarios\/a\.md +Close the old issue +github +3 +smoke/);
    expect(stderr).toContain('scenarios/b.md:11: run: unknown key');
  });

  test('seed list shows every clone, or one', async () => {
    const cwd = makeProject();
    expect((await proofloop(['seed', 'list'], { cwd })).stdout).toMatch(/github +stale-issues +\w.*slack +empty/s);
    const { seeds } = (await proofloop(['seed', 'list', 'GitHub', '--json'], { cwd })).json;
    expect(seeds).toContainEqual({ clone: 'github', name: 'stale-issues', description: expect.any(String) });
    expect(seeds.every(({ clone }) => clone === 'github')).toBe(true);
    expect(await proofloop(['seed', 'list', 'gthub'], { cwd })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('"github"?'),
    });
  });
});

test.each(['check', 'init', 'scenario', 'scenario list', 'seed', 'seed list'])(
  '%s --help has an example',
  async (name) => {
    const { code, stdout } = await proofloop([...name.split(' '), '--help']);
    expect(code).toBe(0);
    expect(stdout).toMatch(new RegExp(`Examples?:\\n {2}proofloop ${name}`));
  },
);
