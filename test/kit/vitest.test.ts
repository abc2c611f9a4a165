import { expect, test } from 'vitest';
import { config, PRELUDE, runVitest, SERVICES } from './support.js';

const ROUTING = `${PRELUDE}
import Stripe from 'stripe';
test('SDKs reach the clones with dummy credentials', async () => {
  expect([process.env.GITHUB_TOKEN, process.env.OWN]).toEqual(['ghp_proofloop_dummy', 'kept']);
  expect(globalThis.setupSaw).toBe('ghp_proofloop_dummy');
  await create('New');
  await new Stripe(process.env.STRIPE_API_KEY).customers.create({ name: 'Dana' });
  kit.expectCriterion('Exactly 1 issue was created');
  expect(kit.cloneCalls().map(({ clone, status }) => [clone, status])).toEqual([['github', 201], ['stripe', 200]]);
  expect(kit.cloneChanges('stripe')).toMatchObject([{ kind: 'created', collection: 'customers' }]);
  expect(kit.cloneRecords('github', 'issues').map(({ title }) => title)).toEqual(['Old', 'New']);
  expect((await fetch(kit.cloneOrigins().github + '/repos/acme/app')).status).toBeLessThan(500);
});
test('children are routed, also blocking ones with a bare environment, under fake timers', () => {
  vi.useFakeTimers({ now: 0 });
  const curl = \`curl -fsS -H 'Authorization: Bearer x' -d '{"title":"Child"}' https://api.github.com/repos/acme/app/issues\`;
  expect(JSON.parse(execSync(curl))).toMatchObject({ number: 2, created_at: expect.not.stringMatching(/^1970/) });
  execSync(curl, { env: { PATH: process.env.PATH } });
  kit.expectCriterion('Exactly 2 issues were created');
  vi.useRealTimers();
});
test('an unlisted service is refused', async () => {
  const error = await fetch('https://slack.com/api/auth.test').catch((error) => error);
  expect(error.cause.message).toContain('proofloop refused slack.com');
});
test('claims that could not fail are refused', () => {
  expect(() => kit.cloneCalls('githb')).toThrow('Did you mean "github"');
  expect(() => kit.expectCriterion('The run exits successfully')).toThrow('a test has none');
  expect(() => kit.expectCriterion('[P] It is polite')).toThrow('no model judges');
  expect(() => kit.expectCriterion('Everything is lovely')).toThrow();
});`;

const FRESH = `${PRELUDE}
test('one', async () => expect(await create('A')).toBe(2));
test('two', async () => expect(await titles()).toEqual(['Old']));
describe('built in beforeAll', () => {
  beforeAll(() => create('Shared'));
  test.concurrent.each(['x', 'y', 'z'])('concurrent %s', async (title) => {
    expect(await create(title)).toBe(3);
    expect(await titles()).toEqual(['Old', 'Shared', title]);
    kit.expectCriterion('Exactly 1 issue was created');
  });
  test('reset', async () => {
    kit.resetClones();
    expect(await titles()).toEqual(['Old']);
  });
  test('after a reset', async () => expect(await titles()).toEqual(['Old', 'Shared']));
});`;

const BY_HAND = `${PRELUDE}
beforeAll(() => kit.resetArchalTwins());
test('builds', () => create('A'));
test('builds on', async () => {
  await create('B');
  expect(await titles()).toEqual(['A', 'B', 'Old']);
  kit.expectCriterion('Exactly 1 issue was created');
  await kit.resetArchalClones();
});
test('was reset', async () => {
  expect(await titles()).toEqual(['Old']);
  expect(kit.getInstalledArchalVitestSession().resolvedRuntime.resolvedServices).toEqual(['github', 'stripe']);
});`;

const FAILING = `${PRELUDE}
test('swallows a gap', async () => {
  await meetGap();
  kit.resetClones();
});
test('accepts a gap', async () => {
  await meetGap();
  expect(kit.acceptGaps()).toEqual([expect.stringContaining('/no/such/thing')]);
});
test('claims too much', async () => {
  await create('A');
  kit.expectCriterion('Exactly 2 issues were created');
});
test('leans on the last test', async () => expect(await titles()).toContain('A'));
test('needs slack', () => fetch('https://slack.com/api/auth.test'));
describe.concurrent('overlap', () => {
  test('first', () => new Promise((resolve) => setTimeout(resolve, 200)));
  test('second', () => {});
});`;

test('each test gets a routed world of its own, and a file that resets by hand keeps its state', async () => {
  const own = `{ setupFiles: './setup.js', env: { OWN: 'kept', GITHUB_TOKEN: 'real' } }`;
  const result = await runVitest({
    'vitest.config.js': config(`kit.withArchal(${own}, { services: ${SERVICES} })`),
    'setup.js': 'globalThis.setupSaw = process.env.GITHUB_TOKEN;',
    'routing.test.js': ROUTING,
    'fresh.test.js': FRESH,
    'by-hand.test.js': BY_HAND,
  });
  expect(result.code, result.output).toBe(0);
  expect(Object.values(result.statuses)).toEqual(Array(14).fill('passed'));
  expect(result.leftOver).toEqual([]);
});

test('gaps, false claims and overlapping tests fail, and say why', async () => {
  const result = await runVitest({
    'vitest.config.js': config(`kit.withClones({ maxConcurrency: 5 }, { services: ${SERVICES} })`),
    'failing.test.js': FAILING,
    'hidden.test.js': `${PRELUDE} test.fails('hides a gap', async () => expect((await meetGap()).status).toBe(200));`,
  });
  expect(result.statuses, result.output).toEqual({
    'swallows a gap': 'failed',
    'accepts a gap': 'passed',
    'claims too much': 'failed',
    'leans on the last test': 'failed',
    'needs slack': 'failed',
    first: 'passed',
    second: 'failed',
    'hides a gap': 'passed',
  });
  expect(result.output).toMatch(
    /FAIL +hidden\.test\.js.*\nProofloopGap: .*proofloop's fault.*\n.*GET \/no\/such\/thing/,
  );
  expect(result.output).toMatch(/Exactly 2 issues were created: 1 was/);
  expect(result.output).toContain('proofloop: An earlier test changed the clones');
  expect(result.output).toContain('the vitest config does not list the slack clone');
  expect(result.output).toContain('the two would share one world');
});

test('only the chosen project is routed, in threads that run several files, from a CommonJS package', async () => {
  const options = `{ name: 'clones', services: ${SERVICES}, isolation: 'file' }`;
  const routed = `kit.archalVitestProject(${options}, { include: ['routed/*'], pool: 'threads', isolate: false })`;
  const sharing = (name) => `${PRELUDE}
    test('${name} starts fresh', async () => expect(await create('A')).toBe(2));
    test('${name} shares', async () => expect(await titles()).toEqual(['A', 'Old']));`;
  const result = await runVitest(
    {
      'package.json': {},
      'vitest.config.ts': config(`{ projects: [${routed}, { test: { name: 'unit', include: ['unit/*'] } }] }`),
      'routed/a.test.js': sharing('a'),
      'routed/b.test.js': sharing('b'),
      'unit/c.test.js': `${PRELUDE} test('is left alone', () => {
        expect([process.env.GITHUB_TOKEN, kit.getInstalledArchalVitestSession()]).toEqual(['own', undefined]);
        expect(() => kit.cloneCalls()).toThrow('this test file has no clones');
      });`,
    },
    { env: { GITHUB_TOKEN: 'own' } },
  );
  expect(result.code, result.output).toBe(0);
  expect(Object.values(result.statuses)).toEqual(Array(5).fill('passed'));
});

test.each([
  [`{ services: { github: { sead: 'empty' } } }`, /services\.github\.sead: unknown option\s+Did you mean "seed"/],
  [`{ services: { github: { seed: 'stale' } } }`, /there is no seed "stale" for github/],
])('bad options run no test: %s', async (options, message) => {
  const result = await runVitest({
    'vitest.config.js': config(`kit.withClones({}, ${options})`),
    'a.test.js': `console.log('the file' + ' was loaded');`,
  });
  expect(result).toMatchObject({ code: 1, output: expect.stringMatching(message) });
  expect(result.output).not.toContain('the file was loaded');
});
