import { cpSync, mkdirSync, readdirSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { makeProject, ROOT } from '../support/cli.js';
import { isolatedNetwork } from '../support/network.js';

const SEED_STATE = { issues: [{ repo: 'acme/app', title: 'Old' }] };
export const SERVICES = JSON.stringify({ github: { mode: 'route', seedState: SEED_STATE }, stripe: {} });

/** The start of a test file: the kit, and an Octokit that is given no base URL. */
export const PRELUDE = `
import { execSync, execFileSync } from 'node:child_process';
import { Octokit } from '@octokit/rest';
import * as kit from 'proofloop/vitest';
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';
const octokit = new Octokit({ auth: process.env.GITHUB_TOKEN });
const repo = { owner: 'acme', repo: 'app' };
const create = async (title) => (await octokit.issues.create({ ...repo, title })).data.number;
const titles = async () => (await octokit.issues.listForRepo(repo)).data.map(({ title }) => title).sort();
const meetGap = () => fetch('https://api.github.com/no/such/thing');
`;

export function config(test) {
  return `import * as kit from 'proofloop/vitest';\nexport default { test: ${test} };`;
}

/** Runs the real vitest, with no network, on a project that has the built package installed. */
export async function runVitest(files, { env = {} } = {}) {
  const cwd = makeProject({ 'package.json': { type: 'module' }, ...files });
  const modules = join(cwd, 'node_modules');
  mkdirSync(modules, { recursive: true });
  for (const part of ['package.json', 'dist']) {
    cpSync(join(ROOT, part), join(modules, 'proofloop', part), { recursive: true });
  }
  for (const name of ['vitest', '@octokit', 'stripe']) {
    symlinkSync(realpathSync(join(ROOT, 'node_modules', name)), join(modules, name));
  }
  const temporary = makeProject();
  const network = await isolatedNetwork();
  const args = [join(modules, 'vitest/vitest.mjs'), 'run', '--maxWorkers=1', '--testTimeout=60000'];
  const reporters = ['--reporter=default', '--reporter=json', '--outputFile=report.json'];
  const { code, stdout, stderr } = await network.start(process.execPath, [...args, ...reporters], {
    cwd,
    env: { NO_COLOR: '1', TMPDIR: temporary, ...env },
  }).finished;
  return {
    code,
    output: stdout + stderr,
    leftOver: readdirSync(temporary).filter((name) => name.startsWith('proofloop-')),
    /** Each test's status by its title. */
    get statuses() {
      const { testResults } = JSON.parse(readFileSync(join(cwd, 'report.json'), 'utf8'));
      const tests = testResults.flatMap((file) => file.assertionResults);
      return Object.fromEntries(tests.map(({ title, status }) => [title, status]));
    },
  };
}
