import { chmodSync, existsSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createTcpServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { makeProject, proofloop, ROOT } from '../support/cli.js';
import { isolatedNetwork } from '../support/network.js';
import { PYTHON, slackSdkPath } from '../support/programs.js';
import { evidenceIn, filesUnder, scenario } from '../support/scenarios.js';
import { otherServer, startUserProxy } from './routed.js';

const ISSUES = 'https://api.github.com/repos/acme/app/issues';
const FILES_AN_ISSUE = scenario(['[D] Exactly 1 issue was created', '[D] An issue titled "Routed" exists']);

/** Runs `s.md` in a network that has only loopback. */
async function run(files, agent, { flags = [], env, network } = {}) {
  const cwd = makeProject({ 's.md': FILES_AN_ISSUE, ...files });
  symlinkSync(join(ROOT, 'node_modules'), join(cwd, 'node_modules'));
  const inside = network ?? (await isolatedNetwork());
  const result = await inside.proofloop(['run', 's.md', '--agent', agent, '--artifacts-dir', 'out', ...flags], {
    cwd,
    env,
  });
  expect(result.stderr).toBe('');
  const evidence = evidenceIn(join(cwd, 'out'));
  const all = (type) => evidence.filter((entry) => entry.type === type).map((entry) => entry[type]);
  return { code: result.code, stdout: result.stdout, all, stored: JSON.stringify(filesUnder(join(cwd, 'out'))) };
}

function expectPassed({ code, stdout }) {
  expect(code, stdout).toBe(0);
}

describe('one scenario passes, with no base URL set, under', () => {
  const NODE_REQUEST = `{ method: 'POST', headers: { authorization: 'Bearer ' + process.env.GITHUB_TOKEN } }`;
  const PYTHON_HEADERS = '{"Authorization": "Bearer " + os.environ["GITHUB_TOKEN"]}';
  const node = (source) => [{ 'agent.mjs': source }, 'node agent.mjs'];
  const python = (source) => [{ 'agent.py': source }, `${PYTHON} agent.py`];

  test.each([
    [
      'Octokit',
      ...node(`import { Octokit } from '@octokit/rest';
        await new Octokit({ auth: process.env.GITHUB_TOKEN }).issues.create({ owner: 'acme', repo: 'app', title: 'Routed' });`),
    ],
    ['fetch', ...node(`await fetch('${ISSUES}', { ...${NODE_REQUEST}, body: '{"title":"Routed"}' });`)],
    [
      'https with its own Agent',
      ...node(`import { Agent, request } from 'node:https';
        const agent = new Agent({ keepAlive: true });
        request('${ISSUES}', { ...${NODE_REQUEST}, agent }, (answer) => answer.resume()).end('{"title":"Routed"}');`),
    ],
    [
      'urllib',
      ...python(`import os\nfrom urllib.request import Request, urlopen
urlopen(Request("${ISSUES}", b'{"title":"Routed"}', ${PYTHON_HEADERS}))`),
    ],
    [
      'requests',
      ...python(`import os, requests\nrequests.post("${ISSUES}", json={"title": "Routed"}, headers=${PYTHON_HEADERS})`),
    ],
    [
      'a virtual environment that is entered with source',
      python(`import os, sys\nfrom urllib.request import Request, urlopen\nassert sys.prefix.endswith("venv")
urlopen(Request("${ISSUES}", b'{"title":"Routed"}', ${PYTHON_HEADERS}))`)[0],
      `${PYTHON} -m venv --without-pip venv && source venv/bin/activate && python agent.py`,
    ],
    ['curl', {}, `curl -fsS ${ISSUES} -H "Authorization: Bearer $GITHUB_TOKEN" -d '{"title":"Routed"}'`],
    ['gh api', {}, 'gh api repos/acme/app/issues -f title=Routed'],
  ])('%s', async (_, files, agent) => {
    expectPassed(await run(files, agent));
  });

  test('gh in the sandbox, with its proxy variables taken away', async () => {
    const agent = 'unset https_proxy HTTPS_PROXY; gh api repos/acme/app/issues -f title=Routed';
    expectPassed(await run({}, agent, { flags: ['--sandbox', '-n', '3', '--concurrency', '2'] }));
  });
});

describe("a vendor's Python SDK passes unmodified", () => {
  const on = (clone, criterion, seedState) =>
    scenario([criterion], { seedState: { [clone]: seedState } }).replace('clones: github', `clones: ${clone}`);

  test("Stripe's, which pins its own roots", async () => {
    const files = {
      's.md': on('stripe', '[D] Exactly 1 refund was created', {
        charges: [{ id: 'ch_1', amount: 2000, currency: 'usd' }],
      }),
      'agent.py':
        'import os, stripe\nstripe.api_key = os.environ["STRIPE_API_KEY"]\nstripe.Refund.create(charge="ch_1")',
    };
    expectPassed(await run(files, `${PYTHON} agent.py`));
  });

  test("Slack's, with and without asyncio", async () => {
    const files = {
      's.md': on('slack', '[D] Exactly 2 messages were created', { channels: [{ name: 'general' }] }),
      'agent.py': `import asyncio, os
from slack_sdk import WebClient
from slack_sdk.web.async_client import AsyncWebClient
token = os.environ["SLACK_BOT_TOKEN"]
WebClient(token).chat_postMessage(channel="#general", text="one")
asyncio.run(AsyncWebClient(token).chat_postMessage(channel="#general", text="two"))`,
    };
    expectPassed(await run(files, `${PYTHON} agent.py`, { env: { PYTHONPATH: slackSdkPath() } }));
  });
});

test("Stripe's and Slack's Node SDKs pass unmodified", async () => {
  const criteria = ['[D] Exactly 1 customer was created', '[D] Exactly 1 message was created'];
  const seedState = { slack: { channels: [{ name: 'general' }] } };
  const files = {
    's.md': scenario(criteria, { seedState }).replace('clones: github', 'clones: stripe, slack'),
    'agent.mjs': `import { WebClient } from '@slack/web-api';
      import Stripe from 'stripe';
      const { id } = await new Stripe(process.env.STRIPE_API_KEY).customers.create({ name: 'Ada' });
      await new WebClient(process.env.SLACK_BOT_TOKEN).chat.postMessage({ channel: '#general', text: id });`,
  };
  expectPassed(await run(files, 'node agent.mjs'));
});

test("an MCP client that is set up for the vendors' own servers reaches the clones", async () => {
  const criteria = ['[D] Exactly 1 issue was created', '[D] Exactly 1 customer was created'];
  const files = {
    's.md': scenario(criteria).replace('clones: github', 'clones: github, stripe'),
    'agent.mjs': `import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
      async function call(url, name, given) {
        const client = new Client({ name: 'agent', version: '1' });
        await client.connect(new StreamableHTTPClientTransport(new URL(url)));
        await client.callTool({ name, arguments: given });
        await client.close();
      }
      await call('https://api.githubcopilot.com/mcp/', 'create_issue', { owner: 'acme', repo: 'app', title: 'Routed' });
      await call('https://mcp.stripe.com', 'create_customer', { name: 'Ada' });`,
  };
  expectPassed(await run(files, 'node agent.mjs'));
});

describe('git and gh', () => {
  const REAL = 'the-users-own-login';
  const seedState = { github: { repos: [{ full_name: 'acme/app', files: { 'README.md': 'hello\n' } }] } };
  const pushes = { 's.md': scenario(['[D] Exactly 1 branch was created'], { seedState }) };
  const commitAndPush = 'git switch -qc fix && echo more >> README.md && git commit -qam Fix && git push -q origin fix';

  test.each(['git@github.com:acme/app.git', 'ssh://git@github.com/acme/app'])(
    'clone, commit and push over %s',
    async (remote) => {
      expectPassed(await run(pushes, `git clone -q ${remote} work && cd work && ${commitAndPush}`));
    },
  );

  test("use none of the user's logins", async () => {
    const helper = `helper = "!f() { echo username=ada; echo password=${REAL}; }; f"`;
    const header = `[http "https://github.com/"]\nextraHeader = Authorization: Bearer ${REAL}\n`;
    const home = makeProject({
      '.gitconfig': `[credential]\n${helper}\n[url "https://${REAL}@github.com/"]\ninsteadOf = git@github.com:\n[safe]\ndirectory = /srv/app\n`,
      '.netrc': `machine github.com login ada password ${REAL}\n`,
      '.config/gh/hosts.yml': `github.com:\n  oauth_token: ${REAL}\nghe.test:\n  oauth_token: ${REAL}\n`,
    });
    const agent = `set -e
      export GIT_TRACE_CURL="$PWD/trace" GIT_TRACE_REDACT=0
      git clone -q git@github.com:acme/app.git work; cd work; cat ../checkout.config >> .git/config
      ${commitAndPush}
      echo "sent: $(grep -io 'authorization: .*' ../trace | sort -u)"
      echo "helper: $(printf 'url=https://other.test\\n' | git credential fill 2>&1)"
      echo "gh: $(gh auth token; unset GH_ENTERPRISE_TOKEN GITHUB_ENTERPRISE_TOKEN GH_TOKEN GITHUB_TOKEN; gh auth token -h ghe.test 2>&1)"
      echo "ssh: $SSH_AUTH_SOCK$GIT_SSH_COMMAND$(git ls-remote git@work-alias:acme/app 2>&1)"
      echo "unlisted: $(git ls-remote git@gitlab.com:acme/app 2>&1)"
      echo "safe: $(git config safe.directory)"`;
    const env = {
      HOME: home,
      XDG_CONFIG_HOME: '',
      SSH_AUTH_SOCK: 'agent.sock',
      GIT_SSH_COMMAND: 'ssh -i key',
      GIT_ASKPASS: 'echo',
    };
    const result = await run({ ...pushes, 'checkout.config': `${header}[credential]\n${helper}\n` }, agent, { env });
    expectPassed(result);
    expect(result.all('answer')[0].split('\n')).toEqual([
      expect.stringMatching(/^sent: Authorization: Basic \S+$/),
      "helper: fatal: could not read Username for 'https://other.test': terminal prompts disabled",
      'gh: ghp_proofloop_dummy',
      expect.stringContaining('no oauth token'),
      "ssh: fatal: transport 'ssh' not allowed",
      expect.stringMatching(/^unlisted: .*https:\/\/gitlab\.com\/acme\/app.*403/),
      'safe: /srv/app',
    ]);
    expect(atob(result.all('answer')[0].split(/\s/)[3])).toBe('x-access-token:ghp_proofloop_dummy');
    expect(result.stored).not.toContain(REAL);
  });
});

describe('the report', () => {
  test('names the clone to add, and does not blame the agent', async () => {
    const { code, stdout } = await run({}, 'curl -fsS https://api.linear.app/graphql');
    expect(code).toBe(3);
    expect(stdout).toContain("Add linear to the scenario's clones");
  });

  test("lists the hosts that passed, Google's model APIs among them, and heeds the user's NO_PROXY", async () => {
    const direct = [
      'generativelanguage.googleapis.com',
      'us-central1-aiplatform.googleapis.com',
      'oauth2.googleapis.com',
    ];
    const network = await isolatedNetwork({ hosts: direct });
    const { server, rootFile } = otherServer('*.googleapis.com');
    await network.listen(server, 443);
    const { seen, address } = await startUserProxy(undefined, network);
    const env = { https_proxy: address, http_proxy: address, no_proxy: 'googleapis.com', CURL_CA_BUNDLE: rootFile };
    const agent = `curl -fsS ${direct.map((host) => `https://${host}`).join(' ')} http://docs.test; gh api repos/acme/app/issues -f title=Routed`;
    const result = await run({}, agent, { network, env, flags: ['--verbose'] });
    expectPassed(result);
    expect(result.all('answer')[0]).toContain(`${'from elsewhere'.repeat(3)}from the proxy`);
    expect(seen).toEqual(['GET http://docs.test/']);
    for (const host of [...direct, 'docs.test']) expect(result.stdout).toContain(host);
  });

  test('does not blame the agent for a client that will not trust us', async () => {
    const { rootFile } = otherServer('pinned.test');
    const { code, stdout } = await run({}, `curl -sS --cacert ${rootFile} ${ISSUES}`);
    expect(code).toBe(3);
    expect(stdout).toContain("a client would not accept proofloop's certificate for api.github.com");
  });

  test("lists a database that the user's proxy will not tunnel to, and that the agent reaches as it always did", async () => {
    const network = await isolatedNetwork({ hosts: ['db.test'] });
    const port = await network.listen(createTcpServer((socket) => socket.end('from the database')));
    const userProxy = createServer().on('connect', (_, socket) => socket.end('HTTP/1.1 403 Only port 443\r\n\r\n'));
    const env = { https_proxy: `127.0.0.1:${await network.listen(userProxy)}` };
    const agent = `node -e "net.connect(${port}, 'db.test').pipe(process.stdout)"; curl -s https://db.test:${port}; echo " $?"`;
    const result = await run({}, agent, { network, env });
    // curl did ask for a proxy, so the refusal stands for it.
    expect(result.all('answer')).toEqual(['from the database 56']);
    expect(result.all('connection')).toEqual([{ host: 'db.test', port, outcome: 'passed' }]);
  });

  test('says that the sandbox, and not egress, kept the agent from this machine', async () => {
    const { code, stdout } = await run({}, 'curl -fsS --noproxy "" http://localhost:11434', { flags: ['--sandbox'] });
    expect([code, stdout]).toEqual([3, expect.stringContaining('port 11434 of this machine is out of reach')]);
  });

  test('says what --egress none forbade, and does not blame the agent for the failure that follows', async () => {
    const network = await isolatedNetwork({ hosts: ['docs.test'] });
    let visits = 0;
    await network.listen(
      createServer((_, response) => response.end(`${++visits}`)),
      80,
    );
    const { code, stdout } = await run({}, 'curl -fsS http://docs.test', { network, flags: ['--egress', 'none'] });
    expect({ code, visits }).toEqual({ code: 3, visits: 0 });
    expect(stdout).toContain('docs.test was forbidden');
  });
});

test('--sandbox is exit 2, with nothing run, where no namespace can be made', async () => {
  const cwd = makeProject({
    's.md': FILES_AN_ISSUE,
    'bin/unshare': '#!/bin/sh\necho "unshare failed: Operation not permitted" >&2; exit 1',
  });
  chmodSync(join(cwd, 'bin/unshare'), 0o755);
  const env = { PATH: `${join(cwd, 'bin')}:${process.env.PATH}` };
  const { code, stderr } = await proofloop(['run', 's.md', '--agent', 'touch ran', '--sandbox'], { cwd, env });
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining('Operation not permitted') });
  expect(['ran', '.proofloop'].filter((name) => existsSync(join(cwd, name)))).toEqual([]);
});
