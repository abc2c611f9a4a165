import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { serialize } from 'node:v8';
import { expect, onTestFinished, test } from 'vitest';
import { isServing, sessionProject } from './support.js';

const SLOWLY = { timeout: 30_000, interval: 100 };

async function crash(session) {
  process.kill(session.pid, 'SIGKILL');
  await expect.poll(() => isServing(session), SLOWLY).toBe(false);
}

test('only a command with the secret drives a session, and the secret stays in a private file', async () => {
  const project = sessionProject();
  const session = await project.json('start', 'github');
  const { port, secret, proof, formatVersion } = project.state(session.id);
  const send = async (headers) => {
    const outgoing = request({ host: '127.0.0.1', port, method: 'POST', headers, agent: false });
    const [response] = await once(outgoing.end(serialize({ method: 'status', args: [] })), 'response');
    return response.resume().statusCode;
  };
  const authorization = `Bearer ${secret}`;
  expect(await send({ authorization })).toBe(200);
  expect(await send({})).toBe(403);
  expect(await send({ authorization: 'Bearer wrong' })).toBe(403);
  expect(await send({ authorization, origin: 'https://page.test' })).toBe(403);
  expect(await send({ authorization, host: `page.test:${port}` })).toBe(403);

  expect(formatVersion).toBe(1);
  expect(statSync(project.statePath(session.id)).mode & 0o777).toBe(0o600);
  expect(JSON.stringify([session, await project.json('list')])).not.toMatch(new RegExp(`${secret}|${proof}`));
});

test('a killed session is noticed and cleaned up', async () => {
  const project = sessionProject();
  const session = await project.json('start', 'github');
  const { folder } = project.state(session.id);
  await crash(session);
  expect(await project.clone('status')).toMatchObject({ code: 3, stderr: expect.stringContaining('has crashed') });
  expect([project.stateFiles(), existsSync(folder)]).toEqual([[], false]);
});

test('whoever has the pid and the port of a crashed session is neither trusted nor signalled', async () => {
  const project = sessionProject();
  const session = await project.json('start', 'github');
  await crash(session);
  const bystander = spawn('sleep', ['60'], { stdio: 'ignore' });
  const server = createServer((_, response) => response.end(serialize({ value: { clones: [] } })));
  onTestFinished(() => {
    bystander.kill();
    server.close();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const recycled = JSON.stringify({ ...project.state(session.id), pid: bystander.pid, port: server.address().port });

  writeFileSync(project.statePath(session.id), recycled);
  expect(await project.clone('env', '--session', session.id)).toMatchObject({ code: 3, stdout: '' });
  writeFileSync(project.statePath(session.id), recycled);
  expect((await project.clone('stop', session.id)).stdout).toContain('had crashed');
  expect([bystander.exitCode, bystander.signalCode, project.stateFiles()]).toEqual([null, null, []]);
});

test("a damaged state file goes, and one of another format or another network's session stays", async () => {
  const project = sessionProject();
  const session = await project.json('start', 'github');
  await crash(session);
  writeFileSync(project.statePath(session.id), JSON.stringify({ ...project.state(session.id), network: 'other' }));
  writeFileSync(project.statePath('00000000'), '');
  writeFileSync(project.statePath('11111111'), '{"formatVersion":2}');
  expect((await project.json('list')).sessions).toMatchObject([{ id: session.id, status: 'unreachable' }]);
  expect(existsSync(project.statePath('00000000'))).toBe(false);
  expect(readFileSync(project.statePath('11111111'), 'utf8')).toBe('{"formatVersion":2}');
});

test('starts at the same moment end up with one session', async () => {
  const project = sessionProject();
  const sessions = await Promise.all([1, 2, 3].map(() => project.json('start', 'github')));
  expect(new Set(sessions.map(({ pid }) => pid)).size).toBe(1);
  expect(sessions.filter(({ reused }) => !reused)).toHaveLength(1);
  expect(project.stateFiles()).toHaveLength(1);
  expect(await isServing(sessions[0])).toBe(true);
});

test('a session ends at its ttl, which renew moves, and leaves nothing', async () => {
  const project = sessionProject();
  const session = await project.json('start', 'github', '--ttl-seconds', '600');
  const { folder } = project.state(session.id);
  expect(Date.parse(session.expiresAt) - Date.parse(session.startedAt)).toBeCloseTo(600_000, -4);
  await project.clone('renew', '1');
  await expect.poll(() => isServing(session), SLOWLY).toBe(false);
  await expect.poll(() => [project.stateFiles(), existsSync(folder)], SLOWLY).toEqual([[], false]);
});
