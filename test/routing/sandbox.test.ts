import { createServer } from 'node:http';
import { expect, test } from 'vitest';
import { addEntry, emptyEvidence } from '../../src/model/evidence.js';
import { listen, otherServer, startRouted, startUserProxy } from './routed.js';

const IGNORING_PROXIES = "curl -sS --noproxy '*'";

test('clients reach the clones by proxy, by origin, and when they ignore proxies', async () => {
  const { shell, node, python, origins, evidence, cwd } = await startRouted({ sandbox: true });
  const results = await Promise.all([
    shell('curl -sS https://api.echo.test/echo'),
    shell(`${IGNORING_PROXIES} https://a.b.echo.test/echo`),
    shell(`${IGNORING_PROXIES} http://api.echo.test/echo`),
    shell(`curl -sS ${origins.echo}/echo`),
    node(`console.log(await (await fetch('https://api.echo.test/echo')).text())`),
    python(`import urllib3; print(urllib3.PoolManager().request("GET", "https://api.echo.test/echo").data.decode())`),
  ]);
  const origin = 'https://api.echo.test';
  expect(results.map(({ stdout, stderr }) => stderr || JSON.parse(stdout).from)).toEqual([
    origin,
    'https://a.b.echo.test',
    origin,
    origins.echo,
    origin,
    origin,
  ]);
  expect(evidence.connections).toEqual([]);
  expect((await shell('id -u; pwd -P; exit 7')).stdout).toBe(`${process.getuid()}\n${cwd}`);
  expect((await shell('exit 7')).code).toBe(7);
});

test('the rules hold for a client that ignores proxies, and this machine is out of reach', async () => {
  const { server, rootFile } = otherServer('api.model.test');
  const { address } = await startUserProxy(await listen(server));
  const env = { https_proxy: address, SSL_CERT_FILE: rootFile };
  const { shell, evidence } = await startRouted({ sandbox: true, egress: ['api.model.test'], env });
  let visits = 0;
  const local = `http://127.0.0.1:${await listen(createServer((_, response) => response.end(`${++visits}`)))}`;

  expect((await shell(`${IGNORING_PROXIES} https://api.model.test/`)).stdout).toBe('from elsewhere');
  for (const target of ['https://api.billing.test', 'https://other.test', local]) {
    expect((await shell(`${IGNORING_PROXIES} ${target}`)).code).not.toBe(0);
  }
  expect((await shell(`curl -s --noproxy '' ${local}`)).stdout).toContain("proofloop's sandbox keeps the agent from");
  expect(visits).toBe(0);
  expect(evidence.connections.map(({ host, outcome }) => `${host} ${outcome}`)).toEqual([
    'api.model.test passed',
    'api.billing.test refused',
    'other.test forbidden',
    '127.0.0.1 forbidden',
  ]);
});

test('one sandbox carries large bodies, lost responses and one world after another', async () => {
  const faults = [{ clone: 'echo', method: 'POST', path: '/echo', kind: 'lost-response', nth: 1 }];
  const { node, host, routing, seeded, origins } = await startRouted({ sandbox: true, faults });
  for (let trial = 0; trial < 2; trial++) {
    host.detach();
    await routing.detach();
    const evidence = emptyEvidence();
    host.attach(seeded.fork((entry) => addEntry(evidence, entry)));
    const { stdout } = await node(`
      const body = JSON.stringify({ text: 'x'.repeat(2_000_000) });
      const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body };
      for (const origin of ['https://api.echo.test', 'https://api.echo.test', '${origins.echo}']) {
        console.log(await fetch(origin + '/echo', request).then(async (r) => (await r.json()).length, () => 'lost'));
      }
    `);
    expect(stdout).toBe('lost\n2000000\n2000000');
    expect(evidence.calls).toHaveLength(3);
  }
  expect(routing.trouble).toBeUndefined();
});
