import { expect, test } from 'vitest';
import { CLI } from '../support/cli.js';
import { isolatedNetwork } from '../support/network.js';
import { PYTHON } from '../support/programs.js';
import { scenario } from '../support/scenarios.js';
import { ONE_ISSUE, sessionProject } from './support.js';

const USERS_OWN = {
  GITHUB_TOKEN: "ghp_own-secret 'quoted' $(id)",
  NODE_OPTIONS: '--title=own-secret',
  PYTHONPATH: '/own-secret',
  ALL_PROXY: 'http://me:own-secret@127.0.0.1:9',
  SSH_AUTH_SOCK: '/own-secret/agent',
};

const ISSUES = 'https://api.github.com/repos/acme/app/issues';

const FILES = {
  'seed.json': ONE_ISSUE,
  's.md': scenario(['Exactly 1 issue was created', 'Exactly 6 issues exist']),
  'create.mjs': `const headers = { authorization: 'Bearer ' + process.env.GITHUB_TOKEN };
await fetch('${ISSUES}', { method: 'POST', headers, body: '{"title":"node"}' }).catch((error) => console.log(error.cause.message));`,
  'create.py': `import os, requests
requests.post('${ISSUES}', json={'title': 'python'}, headers={'Authorization': 'Bearer ' + os.environ['GITHUB_TOKEN']})`,
};

async function routedProject() {
  const network = await isolatedNetwork();
  const project = sessionProject(FILES, { run: network.proofloop });
  await project.cli(['clone', 'start', 'github', '--seed-file', 'seed.json'], { env: USERS_OWN });
  const prelude = `set -eu; proofloop() { "${process.execPath}" "${CLI}" "$@"; }`;
  const shell = (program, script) =>
    network.start(program, ['-c', `${prelude}\n${script}`], { cwd: project.cwd, env: { ...project.env, ...USERS_OWN } })
      .finished;
  return { project, shell };
}

test('env routes curl, gh, Node, Python and a run, and the shell still works once the session has ended', async () => {
  const { shell } = await routedProject();
  const { code, stdout, stderr } = await shell(
    'bash',
    `eval "$(proofloop clone env)"
    curl -fsS -o /dev/null -H "Authorization: Bearer $GITHUB_TOKEN" -d '{"title":"curl"}' ${ISSUES}
    gh api --silent repos/acme/app/issues -f title=gh
    node create.mjs
    ${PYTHON} create.py
    curl -s https://api.stripe.com/v1/charges || echo stripe is refused
    proofloop run s.md --keep-state --quiet --agent 'node create.mjs'
    proofloop clone diff
    proofloop clone status
    proofloop clone stop
    node create.mjs
    proofloop clone start github || true`,
  );
  expect(code, stdout + stderr).toBe(0);
  expect([...stdout.matchAll(/created issue #\d "(\w+)"/g)].map(([, title]) => title)).toEqual([
    'curl',
    'gh',
    'node',
    'python',
  ]);
  expect(stdout).toMatch(/stripe is refused.*api\.stripe\.com was refused.*routed to have ended/s);
  expect(stderr).toContain('Run proofloop_unroute first');
});

test("env prints none of the user's values, and undoing it restores them all", async () => {
  const { project, shell } = await routedProject();
  for (const flags of [[], ['--json']]) {
    const { stdout, stderr } = await project.cli(['clone', 'env', ...flags], { env: USERS_OWN });
    expect(stdout).toContain('ghp_proofloop_dummy');
    expect(stdout + stderr).not.toContain('own-secret');
  }
  const script = `env | sort; echo ===
    eval "$(proofloop clone env)"; eval $(proofloop clone env)
    env | grep own-secret | cut -d= -f1 | sort; echo ===
    proofloop_unroute; env | sort`;
  for (const program of ['sh', 'bash']) {
    const { stdout, stderr } = await shell(program, script);
    const [before, routed, after] = stdout.split('===\n');
    expect(routed, stderr).toBe('NODE_OPTIONS\nPYTHONPATH\n');
    expect(after).toBe(before);
  }
});
