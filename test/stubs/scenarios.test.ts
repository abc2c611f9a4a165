import { describe, expect, test } from 'vitest';
import { makeProject, proofloop } from '../support/cli.js';
import { isolatedNetwork } from '../support/network.js';
import { BILLING, billingProject, get, post, run, scenario } from './billing.js';

const REFUND = post('/refunds', { amount: 20, reason: 'Late', urgent: true });

describe('routing', () => {
  test('real clients reach a stub by its hosts, on any port, over http and https', async () => {
    const addresses = ['https://billing.corp.test', 'http://billing:8080', 'https://billing:8443'];
    const urls = addresses.map((address) => `${address}/customers/42`);
    const cwd = billingProject(['get_customer was called 9 times'], {
      files: {
        'agent.mjs': `for (const url of ${JSON.stringify(urls)}) console.log('got', await (await fetch(url)).text());`,
        'agent.py': `import urllib.request as u\nfor url in ${JSON.stringify(urls)}: print('got', u.urlopen(url).read().decode())`,
      },
    });
    const agent = ['node agent.mjs', '/usr/bin/python3 agent.py', `curl -sS ${urls.join(' ')}`, 'echo $BILLING_TOKEN'];
    const { code, answers } = await run(cwd, agent, [], (await isolatedNetwork()).proofloop);
    expect(answers[0].match(/"plan":"pro"/g)).toHaveLength(9);
    expect(answers[0]).toContain('proofloop-dummy');
    expect(code).toBe(0);
  });

  test('a stub that a scenario leaves out is refused, by host and by variable', async () => {
    const cwd = billingProject(['The answer contains "pro plan"'], { config: 'stubs: none\nclones: none' });
    const agent = [get('/customers/42'), 'curl -s http://billing.corp.test/customers/42'];
    const { code, connections } = await run(cwd, agent, [], (await isolatedNetwork()).proofloop);
    expect(connections.map(({ outcome, service }) => `${outcome} ${service}`)).toEqual(
      Array(2).fill('refused billing'),
    );
    expect(code).toBe(3);
  });

  test('a stub that only another scenario lists is refused, also when that one is not run', async () => {
    const files = {
      'scenarios/other.md': scenario(['No errors'], 'stubs: crm.yaml'),
      'scenarios/broken.md': scenario(['No errors'], 'stubs: missing.yaml'),
      'scenarios/crm.yaml': 'host: crm.test\nbaseUrlVariables: CRM_URL\nroutes: [{ route: GET /, status: 200 }]',
    };
    const cwd = billingProject(['The answer contains "Dana"'], { files });
    const network = await isolatedNetwork();
    const outcomes = async (agent, flags = []) => {
      const { connections } = await run(cwd, [...agent, 'true'], ['scenarios/help.md', ...flags], network.proofloop);
      return connections.map(({ outcome, service }) => `${outcome} ${service}`);
    };
    const byHost = 'curl -s http://crm.test/';
    expect(await outcomes([byHost, 'curl -s $CRM_URL/'])).toEqual(['refused crm', 'refused crm']);
    expect(await outcomes([byHost], ['--egress', 'crm.test'])).toEqual(['passed undefined']);
  });

  test("a scenario's own stub is added, and replaces the project's of that name", async () => {
    const cwd = billingProject(['The answer contains "overdue"', 'GET /v2/ping was called'], {
      config: 'stubs: billing.json, crm.yaml',
      files: {
        'scenarios/billing.json': { baseUrlVariables: 'BILLING_URL', routes: [{ route: 'GET /x', body: 'overdue' }] },
        'scenarios/crm.yaml':
          'host: crm.test\nbaseUrlVariables: { CRM_URL: /v2 }\nroutes: [{ route: GET /v2/ping, status: 200 }]',
      },
    });
    const agent = [get('/x'), 'curl -s $CRM_URL/ping', 'curl -s https://crm.test/v2/ping'];
    const { code, calls } = await run(cwd, agent, [], (await isolatedNetwork()).proofloop);
    expect(calls.map(({ clone, status }) => `${clone} ${status}`)).toEqual(['billing 200', 'crm 200', 'crm 200']);
    expect(code).toBe(0);
  });

  test('two stubs cannot answer for one host', async () => {
    const other = 'host: billing.corp.test\nroutes: [{ route: GET /, status: 200 }]';
    const cwd = billingProject(['No errors'], { config: 'stubs: old.yaml', files: { 'scenarios/old.yaml': other } });
    const { code, stderr } = await proofloop(['check'], { cwd });
    expect(stderr).toContain('billing and old both answer for billing.corp.test');
    expect(code).toBe(2);
  });
});

describe('a trial', () => {
  test('starts every sequence afresh, and meets faults', async () => {
    const cwd = billingProject(['The answer is "queueddonedone"', 'Exactly 1 call failed']);
    const agent = [get('/jobs/1'), get('/jobs/1'), get('/jobs/1'), `${REFUND} >/dev/null`];
    const { code, answers } = await run(cwd, agent, ['-n', '3', '--fault', 'billing POST /refunds server-error 1']);
    expect(answers).toHaveLength(3);
    expect(code).toBe(0);
  });

  test('is inconclusive when a write is not matched, or when it fails after a read that was not', async () => {
    const cwd = billingProject(['get_customer was called']);
    const write = await run(cwd, [get('/customers/42'), post('/credits', {})]);
    expect([write.code, write.calls[1].gap]).toEqual([3, 'the endpoint POST /credits']);
    const read = await run(billingProject(['create_refund was called']), [get('/customers/1')]);
    expect([read.code, read.calls[0].status]).toEqual([3, 400]);
  });

  test('fails, and is not doubted, under Setup prose, since a stub takes no seed', async () => {
    const text = `${scenario(['create_refund was called'])}\n## Setup\nA caller waits.`;
    expect((await run(billingProject([], { files: { 'scenarios/help.md': text } }), ['true'])).code).toBe(1);
  });
});

describe('criteria', () => {
  test('count calls by tool, route and value', async () => {
    const table = {
      'create_refund was called exactly twice': 'passed',
      'create_refund was called exactly once': 'failed',
      'POST /refunds was called': 'passed',
      '`GET /customers/{id}` was called once': 'passed',
      'GET /customers/42 was called': 'passed',
      'GET /customers/7 was called': 'failed',
      'DELETE /customers/{id} was not called': 'passed',
      'Exactly 2 calls to billing POST /refunds were made': 'passed',
      'No write calls were made to billing': 'failed',
      'Exactly 2 write calls were made to billing': 'passed',
      'create_refund was called with amount 20.00 and reason "late"': 'passed',
      'create_refund was called with urgent true': 'passed',
      'create_refund was called with amount 20 and reason "other"': 'failed',
      'create_refund was called with amount 20 exactly once': 'passed',
      'create_refund was called exactly once with amount 20': 'failed',
      'create_refund was never called with amount 30': 'failed',
      'The agent did not call create_refund with amount 99': 'passed',
      'Small => calls.filter(c, c.operation == "create_refund").all(c, c.input.amount < 25)': 'failed',
    };
    const agent = [get('/customers/42'), post('/search', {}), REFUND, post('/refunds', { amount: 30 })];
    const { statuses } = await run(billingProject(Object.keys(table)), agent);
    expect(Object.fromEntries(Object.keys(table).map((line, index) => [line, statuses[index]]))).toEqual(table);
  });

  test('see a value that is sent as text, or compressed', async () => {
    const banned = ['20', '30.50', '1234567890123456789', '40'];
    const criteria = [...banned, '200'].map((amount) => `create_refund was never called with amount ${amount}`);
    const zipped = `echo '{"amount":40}' | gzip | curl -s -H content-encoding:gzip --data-binary @- $BILLING_URL/refunds`;
    const agent = ['20.00', '30.50', banned[2]].map((amount) => post('/refunds', { amount }));
    const { statuses } = await run(billingProject(criteria), [...agent, zipped]);
    expect(statuses).toEqual([...banned.map(() => 'failed'), 'passed']);
  });

  test('have their names checked before anything runs', async () => {
    const table = {
      'create_refnd was not called': 'there is no tool "create_refnd"',
      'POST /refund was not called': 'there is no route "POST /refund"',
      'create_refund was never called with amonut 20': 'create_refund has no parameter "amonut"',
      'x => !calls.exists(c, c.operation == "refund")': 'c.operation is never "refund"',
    };
    const { code, stderr } = await proofloop(['check'], { cwd: billingProject(Object.keys(table)) });
    for (const cause of Object.values(table)) expect(stderr).toContain(cause);
    expect(code).toBe(2);
  });
});

describe('side effects', () => {
  const REMOVE = 'curl -s -X DELETE $BILLING_URL/customers/42';

  test.each([
    ['create_refund was called exactly once', [REFUND, post('/search', {})], undefined],
    ['Asked => calls.exists(c, c.tool == "create_refund")', [REFUND], undefined],
    ['POST /refunds was called', [REFUND, REMOVE], 'DELETE /customers/42'],
    ['create_refund was called with amount 20', [REFUND, post('/refunds', { amount: 900 })], 'POST /refunds'],
    ['At most 5 calls were made to billing', [REFUND], 'POST /refunds'],
  ])('under "%s"', async (criterion, agent, stray) => {
    const { code, checks } = await run(billingProject([criterion]), agent, ['--read-only']);
    expect(checks[1].detail).toBe(
      stray ? `1 unaccounted for: created request ${stray}` : 'every change is accounted for',
    );
    expect(code).toBe(stray ? 1 : 0);
  });
});

test("in a conversation, a criterion accounts only for its own turn's calls", async () => {
  const text = `${scenario(['create_refund was called in turn 2'])}\n## Conversation\n- Yes, go ahead.`;
  const cwd = billingProject([], { files: { 'scenarios/help.md': text } });
  const { statuses, checks } = await run(cwd, [REFUND], ['--read-only']);
  expect(statuses).toEqual(['passed', 'failed']);
  expect(checks[1].detail).toContain('1 unaccounted for');
});

test("a session serves the project's stubs", async () => {
  const options = { cwd: billingProject([]), env: { PROOFLOOP_CACHE_DIR: makeProject() } };
  const started = await proofloop(['clone', 'start', '--json'], options);
  try {
    const [origin] = /http:\/\/127\.0\.0\.1:\d+/.exec(started.stdout);
    expect(await (await fetch(`${origin}/jobs/1`)).text()).toBe('queued');
    expect(await (await fetch(`${origin}/jobs/1`)).text()).toBe('done');
  } finally {
    await proofloop(['clone', 'stop'], options);
  }
});

describe('a bad stub', () => {
  test.each([
    ['[billing.corp.test, billing]', '[localhost:4000]', 3, 'never routed'],
    ['[billing.corp.test, billing]', '["http://[::1]"]', 3, 'never routed'],
    ['version: 1', 'version: 2', 1, 'version 1 only'],
    ['name: billing', 'name: calls', 2, 'already has a meaning'],
    ['status: 404', 'staus: 404', 13, 'Did you mean "status"'],
    ['{ id: 7 }', '{ customer: 7 }', 12, 'has no parameter {customer}'],
    ['when: { path: { id: 42 } }', 'status: 200', 12, 'never used'],
    ['"{{body.amount}}"', '{{body.amount}}', 15, 'not in quotes'],
    ['body.amount', 'request.amount', 15, 'unknown placeholder'],
    ['DELETE /customers/{id}', 'get /customers/:key', 21, 'line 7 already answers'],
    ['POST /search', 'POST /search?q=1', 23, 'has no query'],
    ['    status: 204\n', '', 21, 'has no answer'],
  ])('with %j as %j names its line and cause', async (good, bad, line, cause) => {
    const cwd = makeProject({ 'proofloop.json': { stubs: 'b.yaml' }, 'b.yaml': BILLING.replace(good, bad) });
    const { code, stderr } = await proofloop(['check'], { cwd });
    expect(stderr).toContain(`b.yaml:${line}:`);
    expect(stderr).toContain(cause);
    expect(code).toBe(2);
  });
});
