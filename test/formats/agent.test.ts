import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { STUB_HARNESS } from '../../src/formats/starter-files.js';
import { makeProject } from '../support/cli.js';
import { readFolder, scenario } from './support.js';

/** Reads from the folder `work`, one below the project's root. */
async function select(files, request = {}) {
  const root = makeProject({ 'proofloop.json': {}, 'work/s.md': scenario(), ...files });
  const found = await readFolder(join(root, 'work'), { needsAgent: true, ...request });
  return { ...found, root, agent: found.params?.agent };
}

test('--agent is a shell line in the working folder, and beats config', async () => {
  const { agent, cwd } = await select({ 'proofloop.json': { agent: 'other' } }, { agent: 'a | b' });
  expect(agent).toEqual({ command: { shell: 'a | b' }, cwd, env: {} });
});

test('a configured agent runs in the root, and its variables stay unexpanded', async () => {
  const env = { SEARCH: `$\{PATH}:bin`, LEVEL: 2 };
  const { agent, root } = await select({ '.archal.json': { agent: { command: 'node', args: ['a b.js'], env } } });
  expect(agent).toEqual({ command: { program: 'node', args: ['a b.js'] }, cwd: root, env: { ...env, LEVEL: '2' } });
});

test.each([
  ['h.cjs', '', process.execPath],
  ['h.mts', '', process.execPath],
  ['h.py', '', 'python3'],
  ['h.sh', '#!/bin/sh\n', 'sh'],
  ['h.sh', '#!/usr/bin/env bash\n', 'bash'],
])('--harness %s starts through its interpreter', async (name, text, program) => {
  const { agent, root, cwd } = await select({ [name]: text }, { harness: `../${name}` });
  expect(agent).toMatchObject({ command: { program }, cwd });
  expect(agent.command.args.at(-1)).toBe(join(root, name));
});

test('any other harness must be executable', async () => {
  const { error, cwd } = await select({ 'work/agent': '#!/bin/sh' }, { harness: 'agent' });
  expect(error).toContain('this harness is not executable');
  chmodSync(join(cwd, 'agent'), 0o755);
  const { params } = await readFolder(cwd, { needsAgent: true, harness: 'agent' });
  expect(params.agent.command).toEqual({ program: join(cwd, 'agent'), args: [] });
});

test.each(['harness.json', 'archal-harness.json'])('%s gives the command, a model and prompt files', async (name) => {
  const files = {
    [`h/${name}`]: {
      version: 1,
      name: 'H',
      defaultModel: 'small',
      promptFiles: ['b.md', 'a.md'],
      local: { command: 'go' },
    },
    'h/a.md': 'Second\r\n',
    'h/b.md': 'First',
    'h/harness.js': '',
  };
  const { params, root } = await select(files, { harness: '../h' });
  expect(params).toMatchObject({ task: 'First\n\nSecond\n\nDo the work.', model: 'small' });
  expect(params.agent).toEqual({ command: { program: 'go', args: [] }, cwd: join(root, 'h'), env: {} });
  expect((await select(files, { harness: '../h', agentModel: 'large' })).params.model).toBe('large');
});

test("a folder's own config comes before its script", async () => {
  const script = { 'h/harness.py': '' };
  const configured = await select({ ...script, 'h/.archal.json': { agent: 'drive' } }, { harness: '../h' });
  expect(configured.agent).toMatchObject({ command: { shell: 'drive' }, cwd: join(configured.root, 'h') });
  expect((await select(script, { harness: '../h' })).agent.command.program).toBe('python3');
});

test.each(['harness.mjs', '.archal/harness.mjs', 'work/harness.js'])('%s is discovered', async (name) => {
  const { agent, root } = await select({ [name]: '' });
  expect(agent).toMatchObject({ command: { args: [join(root, name)] }, cwd: root });
});

test('discovery stays within the repository', async () => {
  expect((await select({ 'harness.mjs': '', 'work/.git/HEAD': '' })).error).toContain('no agent is named');
});

test.each([
  ['discovery', {}, {}],
  ['--harness', {}, { harness: '../harness.mjs' }],
  ['--harness with a folder', {}, { harness: '..' }],
  ['--agent', {}, { agent: 'X=1 node "../harness.mjs" && true' }],
  ['a config line', { 'proofloop.json': { agent: 'node ./harness.mjs' } }, {}],
  ['config arguments', { '.archal.json': { agent: { command: 'node', args: ['harness.mjs'] } } }, {}],
])('the stub is refused through %s', async (_, files, request) => {
  const { error } = await select({ 'harness.mjs': STUB_HARNESS, ...files }, request);
  expect(error).toContain('../harness.mjs: this harness is still the stub');
});

test.each([
  [{}, { agent: 'a', harness: 'b' }, '--agent: --harness names an agent too'],
  [{}, { agent: '' }, '--agent: the command is empty'],
  [{}, { harness: 'node a.js' }, '--harness: there is no file or folder node a.js'],
  [{}, { harness: '.' }, 'does not say how to start an agent'],
  [{ 'work/harness.json': { version: 2 } }, {}, 'harness.json:2: version: 2 is not a version that is known'],
  [{ 'work/harness.json': { local: 'go', promptFiles: ['gone.md'] } }, {}, 'gone.md: there is no such file'],
  [{ 'proofloop.json': { agent: { command: 'node a.js' } } }, {}, 'Move the arguments to "args"'],
  [
    { 'proofloop.json': { agent: { command: 'a', env: { KEY: `$\{PROOFLOOP_NEVER_SET}` } } } },
    {},
    'needs the environment variable PROOFLOOP_NEVER_SET, which is not set',
  ],
])('%j with %j is refused', async (files, request, message) => {
  expect((await select(files, request)).error).toContain(message);
});
