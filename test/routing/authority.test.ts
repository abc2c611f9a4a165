import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Authority } from '../../src/world/routing/authority.js';
import { createAuthority, createLeaf } from '../../src/world/routing/certificates.js';
import { makeProject } from '../support/cli.js';
import { startRouted } from './routed.js';

const HOSTS = ['api.echo.test', '*.wild.test'];
const DAY_MS = 86_400_000;

test('a strict verifier takes its word for its own hosts, and for no other', () => {
  const validity = { notBefore: new Date(Date.now() - DAY_MS), notAfter: new Date(Date.now() + DAY_MS) };
  const authority = createAuthority(HOSTS, validity);
  const verify = (host) => {
    const cwd = makeProject({ 'ca.pem': authority.cert, 'leaf.pem': createLeaf([host], authority.key, validity).cert });
    const args = ['verify', '-x509_strict', '-purpose', 'sslserver', '-CAfile', 'ca.pem', 'leaf.pem'];
    const { stdout, stderr } = spawnSync('openssl', args, { cwd, encoding: 'utf8' });
    return stdout + stderr;
  };
  expect(verify('api.echo.test')).toBe('leaf.pem: OK\n');
  expect(verify('a.b.wild.test')).toBe('leaf.pem: OK\n');
  expect(verify('www.echo.test')).toContain('permitted subtree violation');
  expect(verify('bank.test')).toContain('permitted subtree violation');
  const text = execFileSync('openssl', ['x509', '-noout', '-text'], { input: authority.cert, encoding: 'utf8' });
  expect(text).toMatch(/Excluded:\s+IP:0\.0\.0\.0\/0\.0\.0\.0\s+IP:0(:0){7}\/0(:0){7}/);
});

test('it is cached for each set of hosts, where only the user can read it', async () => {
  const folder = makeProject();
  chmodSync(folder, 0o755);
  const first = await Authority.load(HOSTS, folder);
  first.bundle();
  expect((await Authority.load(HOSTS.toReversed(), folder)).certificate).toBe(first.certificate);
  expect((await Authority.load(['other.test'], folder)).certificate).not.toBe(first.certificate);
  expect(statSync(folder).mode & 0o777).toBe(0o700);
  expect(readdirSync(folder).map((name) => statSync(join(folder, name)).mode & 0o777)).toEqual([0o600, 0o600, 0o600]);
});

test('it is renewed well before it expires, and made again when damaged', async () => {
  const folder = makeProject();
  const first = await Authority.load(HOSTS, folder);
  writeFileSync(join(folder, readdirSync(folder)[0]), '{"version":1,');
  const second = await Authority.load(HOSTS, folder);
  expect(second.certificate).not.toBe(first.certificate);

  onTestFinished(() => vi.useRealTimers());
  vi.setSystemTime(Date.now() + 300 * DAY_MS);
  expect((await Authority.load(HOSTS, folder)).certificate).toBe(second.certificate);
  vi.setSystemTime(Date.now() + 40 * DAY_MS);
  expect((await Authority.load(HOSTS, folder)).certificate).not.toBe(second.certificate);
});

test('runs that race for an empty cache, or have none that they can write, are all routed', async () => {
  const shared = makeProject();
  const unusable = join(makeProject({ file: '' }), 'file');
  const runs = await Promise.all(
    [shared, shared, shared, unusable].map((folder) => startRouted({ env: { PROOFLOOP_CACHE_DIR: folder } })),
  );
  for (const { shell } of runs) expect((await shell('curl -fsS https://api.echo.test/echo')).code).toBe(0);
});

test("bundles hold the user's roots and ours, follow a change, and hold no key", async () => {
  const folder = makeProject({ 'roots.pem': 'FIRST ROOTS' });
  const env = { REQUESTS_CA_BUNDLE: join(folder, 'roots.pem') };
  const { routing } = await startRouted({ env: { ...env, PROOFLOOP_CACHE_DIR: folder } });
  const { certificate } = routing.redirection;
  const read = (name) => readFileSync(routing.variables(env)[name], 'utf8');
  expect(read('REQUESTS_CA_BUNDLE')).toBe(`FIRST ROOTS\n${certificate}`);
  writeFileSync(env.REQUESTS_CA_BUNDLE, 'SECOND ROOTS');
  expect(read('REQUESTS_CA_BUNDLE')).toBe(`SECOND ROOTS\n${certificate}`);
  expect(read('NODE_EXTRA_CA_CERTS')).toBe(certificate);
  expect(read('SSL_CERT_FILE').split('BEGIN CERTIFICATE').length).toBeGreaterThan(50);
  expect(read('SSL_CERT_FILE')).toContain(certificate);
});
