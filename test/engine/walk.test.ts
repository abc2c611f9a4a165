import { expect, test } from 'vitest';
import { runPlans } from '../../src/engine/run-plans.js';
import { makeProject } from '../support/cli.js';

const node = (name, rest = {}) => ({ action: 'step', intent: name, params: { name, ...rest.params }, ...rest.links });
const only = (name, params = {}) => ({ entry: name, nodes: { [name]: node(name, { params }) } });

async function walk(phases) {
  const ran = [];
  const interrupt = new AbortController();
  const step = {
    name: 'step',
    run(params) {
      ran.push(params.name);
      if (params.interrupts) interrupt.abort();
      if (params.throws) throw new Error('a slip');
      return { status: params.status ?? 'passed', detail: params.name, case: params.case };
    },
  };
  const plan = {
    name: 'Walk',
    id: 'walk',
    tags: [],
    trials: 1,
    passThreshold: 100,
    world: { clones: [], faults: [] },
    network: { routed: false, egress: 'all', sandbox: false },
    checks: [{ kind: 'expression', name: 'No call was made', expression: 'size(calls) == 0' }],
    judge: { task: '' },
    preconditions: only('preconditions'),
    setup: only('setup'),
    proof: only('proof'),
    teardown: only('teardown'),
    ...phases,
  };
  const options = { root: makeProject(), actions: [step], signal: interrupt.signal };
  const [{ run }] = await runPlans([JSON.parse(JSON.stringify(plan))], options);
  return [run.outcome.verdict, ran.join(' ')];
}

test.each([
  ['nothing goes wrong', {}, 'passed', 'preconditions setup proof teardown'],
  ['a precondition fails', { preconditions: only('no', { status: 'failed' }) }, 'inconclusive', 'no'],
  ['setup fails', { setup: only('no', { status: 'failed' }) }, 'inconclusive', 'preconditions no teardown'],
  ['the proof fails', { proof: only('no', { status: 'failed' }) }, 'failed', 'preconditions setup no teardown'],
  ['an action throws', { proof: only('no', { throws: true }) }, 'inconclusive', 'preconditions setup no teardown'],
  ['it is interrupted', { setup: only('stop', { interrupts: true }) }, 'inconclusive', 'preconditions stop teardown'],
])('when %s', async (_, phases, verdict, ran) => {
  expect(await walk(phases)).toEqual([verdict, ran]);
});

test("an action's case chooses the next node", async () => {
  const nodes = {
    fork: node('fork', { params: { case: 'right' }, links: { next: 'left', cases: { right: 'right' } } }),
    left: node('left'),
    right: node('right'),
  };
  expect(await walk({ proof: { entry: 'fork', nodes } })).toEqual([
    'passed',
    'preconditions setup fork right teardown',
  ]);
});

test('a graph that loops for ever is stopped, and is no pass', async () => {
  const [verdict] = await walk({ proof: { entry: 'a', nodes: { a: node('a', { links: { next: 'a' } }) } } });
  expect(verdict).toBe('inconclusive');
});

test('a link to a missing node is refused before anything runs', async () => {
  const proof = { entry: 'first', nodes: { first: node('first', { links: { next: 'frist' } }) } };
  await expect(walk({ proof })).rejects.toThrow('the plan has no node "frist"');
});
