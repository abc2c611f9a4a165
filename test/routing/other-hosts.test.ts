import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { addEntry, emptyEvidence } from '../../src/model/evidence.js';
import { listen, otherServer, startRouted, startUserProxy } from './routed.js';

const fetchOf = (address) => `
  console.log(await fetch('${address}').then((response) => response.text(), (error) => error.cause.message));
`;

/** A host behind the user's proxy, with an authority that only the user trusts. */
async function startElsewhere(handle) {
  const { server, rootFile } = otherServer('api.model.test', handle);
  const port = await listen(server);
  const trust = { NODE_EXTRA_CA_CERTS: rootFile, SSL_CERT_FILE: rootFile };
  return { port, trust, ...(await startUserProxy(port)) };
}

describe('a known service that the scenario does not list', () => {
  const REASON = 'proofloop refused api.billing.test: the scenario does not list the billing clone';

  test('is refused on any port, in words, and is listed once', async () => {
    const { seen, address } = await startElsewhere();
    const egress = ['api.billing.test'];
    const { node, python, shell, evidence } = await startRouted({ egress, env: { ALL_PROXY: address } });

    expect((await node(fetchOf('https://api.billing.test/'))).stdout).toBe(REASON);
    const results = await Promise.all([
      python('import urllib.request as u; u.urlopen("https://api.billing.test:8443/")'),
      python('import socket; socket.create_connection(("api.billing.test", 5432))'),
      python('import socket; socket.socket().connect((socket.gethostbyname("api.billing.test"), 22))'),
      shell('curl -s http://API.billing.test./ >&2'),
    ]);
    for (const { stderr } of results) expect(stderr).toContain(REASON);
    expect((await shell('curl -sS https://api.billing.test/')).stderr).toContain('403');
    expect(evidence.connections).toEqual([
      { host: 'api.billing.test', port: 443, outcome: 'refused', service: 'billing' },
    ]);
    expect(seen).toEqual([]);
  });

  test("is refused also to a client that names the user's proxy itself", async () => {
    const { shell } = await startRouted({ env: { HTTPS_PROXY: 'proxy.corp.test:3128' } });
    const { stdout } = await shell(
      'curl -s -p -x $https_proxy http://proxy.corp.test:3128 --request-target http://api.billing.test/',
    );
    expect(stdout).toBe(REASON);
  });

  test('still lets a sign-in host that other products share pass', async () => {
    const { seen, address } = await startElsewhere();
    const { shell } = await startRouted({ env: { http_proxy: address } });
    expect((await shell('curl -s http://login.billing.test/token')).stdout).toBe('from the proxy');
    expect(seen).toEqual(['GET http://login.billing.test/token']);
  });
});

describe('any other host', () => {
  test("passes undecrypted through the user's proxy, with the user's login and roots, and is listed", async () => {
    const { seen, address, trust } = await startElsewhere();
    const env = { ...trust, HTTPS_PROXY: `http://ada:p%40ss@${address}` };
    const { node, python, shell, evidence } = await startRouted({ env });
    const results = await Promise.all([
      node(fetchOf('https://api.model.test/')),
      python('import requests; print(requests.get("https://api.model.test/").text)'),
      shell('curl -s https://api.model.test/'),
      // As axios does: plain HTTP to the proxy, for an HTTPS address.
      shell('curl -s $https_proxy -H "Host: api.model.test" --request-target https://api.model.test/'),
    ]);
    expect(results.map(({ stdout }) => stdout)).toEqual(Array(4).fill('from elsewhere'));
    expect(seen).toEqual(Array(4).fill('CONNECT api.model.test:443 ada:p@ss'));
    expect(evidence.connections).toEqual([{ host: 'api.model.test', port: 443, outcome: 'passed' }]);
    expect((await shell('env')).stdout).not.toContain('p%40ss');
  });

  test("passes through the user's SOCKS proxy", async () => {
    const { port, trust } = await startElsewhere();
    const asked = [];
    const socks = createServer(async (socket) => {
      await once(socket, 'data');
      socket.write(Buffer.from([5, 0]));
      const [request] = await once(socket, 'data');
      asked.push(request.subarray(5, -2).toString());
      socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
      pipeline(socket, connect(port, '127.0.0.1'), socket, () => {});
    });
    const { shell } = await startRouted({ env: { ...trust, ALL_PROXY: `socks5h://127.0.0.1:${await listen(socks)}` } });
    expect((await shell('curl -s https://api.model.test/')).stdout).toBe('from elsewhere');
    expect(asked).toEqual(['api.model.test']);
  });

  test('is forbidden unless the egress list has it', async () => {
    const { seen, address, trust } = await startElsewhere();
    const { node, evidence } = await startRouted({ egress: ['*.model.test'], env: { ...trust, https_proxy: address } });
    const { stdout } = await node(['api.model.test', 'other.test'].map((host) => fetchOf(`https://${host}`)).join(''));
    expect(stdout).toBe('from elsewhere\nproofloop forbade other.test: it is not among the hosts that egress allows');
    expect(evidence.connections.map(({ outcome }) => outcome)).toEqual(['passed', 'forbidden']);
    expect(seen).toEqual(['CONNECT api.model.test:443']);
  });

  test('that cannot be reached gives the client the cause', async () => {
    const refusing = createHttpServer().on('connect', (_, socket) => socket.end('HTTP/1.1 407 Log in first\r\n\r\n'));
    const { node } = await startRouted({ env: { https_proxy: `127.0.0.1:${await listen(refusing)}` } });
    expect((await node(fetchOf('https://api.model.test/'))).stdout).toBe(
      'proofloop could not reach api.model.test:443: your proxy answered 407 Log in first',
    );
  });

  test('a proxy variable that makes no sense is an error that does not repeat it', async () => {
    const error = await startRouted({ env: { HTTPS_PROXY: 'ftp://ada:hunter2@proxy.test' } }).catch((thrown) => thrown);
    expect(error.problems).toMatchObject([{ place: 'HTTPS_PROXY' }]);
    expect(error.message).not.toContain('hunter2');
  });
});

describe('between trials', () => {
  async function nextWorld({ host, routing, seeded }) {
    host.detach();
    await routing.detach();
    const evidence = emptyEvidence();
    host.attach(seeded.fork((entry) => addEntry(evidence, entry)));
    return evidence;
  }

  test('no open, half-sent or queued request reaches the next world', async () => {
    const routed = await startRouted();
    const open = () => connect(routed.routing.redirection.proxyPort, '127.0.0.1').on('error', () => {});
    const halfSent = open();
    halfSent.write('CONNECT api.echo.test:80 HTTP/1.1\r\n\r\nGET /echo HTTP/1.1\r\n');
    await once(halfSent, 'data');
    const queued = Array.from({ length: 30 }, open);
    for (const socket of queued) socket.write('GET http://api.echo.test/echo HTTP/1.1\r\nHost: api.echo.test\r\n\r\n');
    const closed = [halfSent, ...queued].map((socket) => new Promise((done) => socket.resume().on('close', done)));

    const next = await nextWorld(routed);
    halfSent.write('Host: api.echo.test\r\n\r\n');
    await Promise.all(closed);
    expect(next.calls).toEqual([]);
    await routed.shell('curl -s http://api.echo.test/echo');
    expect(next.calls).toHaveLength(1);
  });

  test('each trial lists its own hosts, and keeps none of the settings that the last one stored', async () => {
    const routed = await startRouted({ egress: [] });
    await routed.shell(
      'curl -s http://other.test; git config --global user.name Changed; mkdir -p "$BILLING_CONFIG_DIR"',
    );
    const next = await nextWorld(routed);
    const { stdout } = await routed.shell(
      'curl -so /dev/null http://other.test; git config user.name; test -e "$BILLING_CONFIG_DIR" || echo gone',
    );
    expect(stdout).toBe('proofloop agent\ngone');
    expect(next.connections).toEqual(routed.evidence.connections);
    expect(next.connections).toHaveLength(1);
  });
});

test('the proxy serves no page, so a browser cannot be led to a clone through it', async () => {
  const { shell, evidence } = await startRouted();
  const { stdout } = await shell(`curl -so /dev/null -w '%{http_code}' -H 'Host: api.echo.test' $http_proxy/echo`);
  expect(stdout).toBe('400');
  expect(evidence.calls).toEqual([]);
});
