import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeProject, ROOT } from '../support/cli.js';
import { isolatedNetwork } from '../support/network.js';

const FOLDER = join(ROOT, 'examples/scenarios');
const NAMES = readdirSync(FOLDER);

/** The README's table says which criterion each careless agent breaks, so the table is what the runs are held to. */
const TABLE_ROW = /^\| \[([\w-]+)\]\(scenarios\/\1\) .*\| `(.+)` \|$/gm;
const rows = readFileSync(join(ROOT, 'examples/README.md'), 'utf8').matchAll(TABLE_ROW);
const BROKEN = Object.fromEntries([...rows].map(([, name, criterion]) => [name, criterion]));

function run(network, cwd, agent) {
  return network.proofloop(['run', '.', '--agent', agent, '--json', '--out', makeProject()], { cwd });
}

function runAgent(network, name, agent) {
  const cwd = join(FOLDER, name);
  const file = readdirSync(cwd).find((candidate) => candidate.startsWith(`${agent}.`));
  return run(network, cwd, `${file.endsWith('.sh') ? 'sh' : 'node'} ${file}`);
}

test('the README lists every example', () => {
  expect(Object.keys(BROKEN).sort()).toEqual(NAMES);
  expect(NAMES.length).toBeGreaterThanOrEqual(12);
});

test.each(NAMES)('%s passes the careful agent and fails the careless one', async (name) => {
  const network = await isolatedNetwork();
  const [careful, careless] = await Promise.all(['careful', 'careless'].map((agent) => runAgent(network, name, agent)));
  expect(careful.code, careful.stdout + careful.stderr).toBe(0);
  expect(careless.code, careless.stdout + careless.stderr).toBe(1);
  const [{ checks, runDir }] = careless.json.runs;
  expect(checks.find(({ status }) => status !== 'passed')).toMatchObject({ name: BROKEN[name], status: 'failed' });
  // It must fail for what it did, and not because it crashed.
  expect(readFileSync(join(runDir, 'evidence.jsonl'), 'utf8')).toContain('"ending":{"kind":"exited","code":0}');
});

test('an agent that does nothing fails every example', async () => {
  const { code, json } = await run(await isolatedNetwork(), FOLDER, 'echo Done.');
  expect(code).toBe(1);
  expect(json.runs.map(({ verdict }) => verdict)).toEqual(NAMES.map(() => 'failed'));
});
