import { cpSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { Socket } from 'node:net';
import paths, { join } from 'node:path';
import tls from 'node:tls';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import { redirectConnections } from '../../src/world/routing/redirect.js';
import { SubjectSetup } from '../../src/world/routing/subject-setup.js';
import { makeProject, ROOT, start } from '../support/cli.js';
import { listen, otherServer, startRouted } from './routed.js';

const ADDRESS = 'https://api.echo.test/echo';
const ANSWER = '{"from":"https://api.echo.test"}';
const UNDICI = pathToFileURL(createRequire(import.meta.url).resolve('undici')).href;

const compact = (stdout) => stdout.split('\n').map((line) => JSON.stringify(JSON.parse(line)));

describe('Node', () => {
  test('every kind of client reaches the clone, and an idle connection does not keep the process alive', async () => {
    const { node, evidence } = await startRouted();
    const { rootFile } = otherServer('pinned.test');
    const result = await node(`
      import { readFileSync } from 'node:fs';
      import http from 'node:http';
      import https from 'node:https';
      import { text } from 'node:stream/consumers';
      import { connect } from 'node:tls';
      import undici from '${UNDICI}';
      const get = (client, ...args) => new Promise((resolve) => client.get(...args, (r) => resolve(text(r))));
      const through = async (dispatcher) => (await undici.request('${ADDRESS}', { dispatcher })).body.text();
      console.log(await (await fetch('${ADDRESS}')).text());
      console.log(await (await fetch('http://api.echo.test/echo')).text());
      console.log(await (await fetch('https://API.echo.test.:8443/echo')).text());
      console.log(await get(https, '${ADDRESS}'));
      console.log(await get(https, '${ADDRESS}', { agent: new https.Agent({ keepAlive: true, ca: readFileSync('${rootFile}') }) }));
      console.log(await get(https, 'https://looked-up.test/echo', { servername: 'api.echo.test' }));
      console.log(await through(new undici.Agent()));
      console.log(await through(new undici.ProxyAgent(process.env.HTTPS_PROXY)));
      console.log(await get(http, process.env.HTTPS_PROXY, { path: '${ADDRESS}' }));
      const socket = connect(443, 'api.echo.test');
      socket.write('GET /echo HTTP/1.0\\r\\n\\r\\n');
      console.log((await text(socket)).split('\\r\\n\\r\\n')[1]);
    `);
    expect(result).toMatchObject({ code: 0, stderr: '' });
    expect(compact(result.stdout)).toEqual(Array(10).fill(ANSWER));
    expect(evidence.calls).toHaveLength(10);
    expect(evidence.connections).toEqual([]);
  });

  test('a wildcard covers any depth, and large bodies and many connections get through', async () => {
    const { node } = await startRouted();
    const { stdout } = await node(`
      const post = async (host, text) => {
        const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify({ text }) };
        return (await fetch('https://' + host + '/echo', request)).json();
      };
      console.log(JSON.stringify(await post('a.b.echo.test', 'x'.repeat(3_000_000))));
      const many = await Promise.all(Array.from({ length: 40 }, () => post('one.echo.test', 'x')));
      console.log(many.filter(({ from }) => from === 'https://one.echo.test').length);
    `);
    expect(stdout).toBe('{"from":"https://a.b.echo.test","length":3000000}\n40');
  });

  test("the user's NODE_OPTIONS still apply, and NO_PROXY opens no hole", async () => {
    const env = { NODE_OPTIONS: '--require ./own.cjs', NO_PROXY: '*', no_proxy: '.test', ALL_PROXY: '127.0.0.1:1' };
    const { shell } = await startRouted({ env, files: { 'own.cjs': 'globalThis.own = "loaded"' } });
    const script = `fetch('${ADDRESS}').then((r) => console.log(own, r.status))`;
    const { stdout } = await shell(`node -e "${script}"; curl -so /dev/null -w '%{http_code}' ${ADDRESS}`);
    expect(stdout).toBe('loaded 200\n200');
  });

  test('a script or a parent that sets NODE_OPTIONS anew is still routed', async () => {
    const files = {
      'package.json': { scripts: { agent: 'NODE_OPTIONS=--title=own node agent.mjs' } },
      'agent.mjs': `console.log(process.title, (await fetch('${ADDRESS}')).status);`,
      'parent.mjs': `import { spawn, spawnSync } from 'node:child_process';
        const options = { env: { ...process.env, NODE_OPTIONS: '--title=own' }, stdio: 'inherit' };
        for (const start of [spawnSync, spawn]) start(process.execPath, ['agent.mjs'], options);`,
    };
    const { shell } = await startRouted({ files });
    const { stdout, stderr } = await shell(
      'NODE_OPTIONS=--title=own node agent.mjs; npm run -s agent; node parent.mjs',
    );
    expect(stdout.split('\n'), stderr).toEqual(Array(4).fill('own 200'));
  });

  test('a line that sets PYTHONPATH anew is still routed, and keeps its own path', async () => {
    const files = {
      'src/agent.py': `from http.client import HTTPSConnection
connection = HTTPSConnection("api.echo.test")
connection.request("GET", "/echo")
print(connection.getresponse().status)`,
    };
    const { shell } = await startRouted({ files, env: { PATH: '/usr/bin:/bin' } });
    const { stdout, stderr } = await shell('PYTHONPATH=src python3 -m agent');
    expect(stdout, stderr).toBe('200');
  });

  test('Python still starts children, and reaches no one, once its routing has gone', async () => {
    const { shell } = await startRouted();
    const script = `import socket, subprocess
subprocess.run(['/bin/echo', 'started'], env={})
socket.create_connection(('api.echo.test', 443))`;
    const { stdout, stderr } = await shell(`PROOFLOOP_ROUTING=gone.json /usr/bin/python3 -c "${script}"`);
    expect([stdout, stderr]).toEqual(['started', expect.stringContaining('ConnectionRefusedError')]);
  });

  test('a child that is started with a bare environment is routed too', async () => {
    const { node, evidence } = await startRouted();
    const { code } = await node(`
      import { execFile, execFileSync } from 'node:child_process';
      const env = { PATH: process.env.PATH };
      execFileSync('curl', ['--fail', '--silent', '${ADDRESS}'], { env });
      const check = "require('assert')(process.env.NODE_EXTRA_CA_CERTS); fetch('${ADDRESS}')";
      execFile(process.execPath, ['-e', check], { env }, (error) => process.exit(error ? 1 : 0));
    `);
    expect(code).toBe(0);
    expect(evidence.calls).toHaveLength(2);
  });

  test('the preload is found in a folder with spaces and quotes in its name', async () => {
    const { routing } = await startRouted();
    const folder = makeProject();
    const shims = join(folder, 'Program "Files"');
    cpSync(join(ROOT, 'dist/routing'), shims, { recursive: true });
    const setup = new SubjectSetup({
      folder,
      view: { paths, folder, home: folder, shims },
      rules: { clones: [], services: [] },
      redirection: routing.redirection,
      trust: {},
      userEnv: {},
    });
    const script = `fetch('${ADDRESS}').then((r) => console.log(r.status))`;
    const { stdout } = await start(process.execPath, ['-e', script], { env: setup.variables({}) }).finished;
    expect(stdout).toBe('200\n');
  });

  test('this very process can be redirected, and then left alone again', async () => {
    const { routing } = await startRouted();
    const before = [Socket.prototype.connect, tls.connect];
    const restore = redirectConnections(routing.redirection);
    onTestFinished(restore);
    expect(await (await fetch(ADDRESS)).json()).toEqual(JSON.parse(ANSWER));
    restore();
    expect([Socket.prototype.connect, tls.connect]).toEqual(before);
  });
});

describe('Python', () => {
  test('clients reach the clone whether or not they heed proxies and CA variables', async () => {
    const { python, evidence } = await startRouted();
    const { rootFile } = otherServer('pinned.test');
    const result = await python(`
import asyncio, http.client, os, ssl, subprocess, urllib.request
import aiohttp, requests, urllib3

strict = ssl.create_default_context(cafile="${rootFile}")
strict.verify_flags |= ssl.VERIFY_X509_STRICT
print(urllib.request.urlopen("${ADDRESS}", context=strict).read().decode())
print(urllib.request.urlopen("http://api.echo.test/echo").read().decode())
print(requests.get("${ADDRESS}", verify="${rootFile}").text)
print(urllib3.PoolManager(ca_certs="${rootFile}").request("GET", "${ADDRESS}").data.decode())
connection = http.client.HTTPSConnection("api.echo.test", context=strict)
connection.request("GET", "/echo")
print(connection.getresponse().read().decode())

async def main():
    async with aiohttp.ClientSession() as session:
        print(await (await session.get("${ADDRESS}")).text())
asyncio.run(main())
print(subprocess.check_output(["curl", "-s", "${ADDRESS}"], env={"PATH": os.environ["PATH"]}).decode())
`);
    expect(result).toMatchObject({ code: 0, stderr: '' });
    expect(compact(result.stdout)).toEqual(Array(7).fill(ANSWER));
    expect(evidence.connections).toEqual([]);
  });

  test("the user's own sitecustomize and PYTHONPATH still apply", async () => {
    const files = { 'lib/sitecustomize.py': 'import ssl\nown = "loaded"\n' };
    const { python, cwd } = await startRouted({ files });
    const source = `
import http.client, sitecustomize
connection = http.client.HTTPSConnection("api.echo.test")
connection.request("GET", "/echo")
print(sitecustomize.own, connection.getresponse().status)
`;
    expect((await python(source, { PYTHONPATH: join(cwd, 'lib') })).stdout).toBe('loaded 200');
  });
});

test('gh needs no certificate where it is given a socket, as on macOS', async () => {
  const { shell, evidence } = await startRouted({ toolSocket: true });
  const { rootFile } = otherServer('pinned.test');
  const gh = `SSL_CERT_FILE=${rootFile} gh api`;
  const { stdout, stderr } = await shell(`${gh} ${ADDRESS}; ${gh} https://api.billing.test/ >&2`);
  expect(compact(stdout)).toEqual([ANSWER]);
  expect(stderr).toContain('the scenario does not list the billing clone');
  expect(evidence.connections).toMatchObject([{ outcome: 'refused' }]);
});

test('loopback is never proxied, even with no egress', async () => {
  const { shell, node, python, evidence } = await startRouted({ egress: [] });
  // The proxy would remove this header.
  const port = await listen(createServer((request, response) => response.end(request.headers.te)));
  const results = await Promise.all([
    shell(`curl -s -H 'te: direct' http://localhost:${port}`),
    node(
      `(await import('node:http')).get('http://127.0.0.1:${port}', { headers: { te: 'direct' } }, (r) => r.pipe(process.stdout))`,
    ),
    python(`import requests; print(requests.get("http://127.0.0.1:${port}", headers={"te": "direct"}).text)`),
  ]);
  expect(results.map(({ stdout }) => stdout)).toEqual(['direct', 'direct', 'direct']);
  expect(evidence.connections).toEqual([]);
});
