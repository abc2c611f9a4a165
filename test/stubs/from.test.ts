import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { makeProject, proofloop } from '../support/cli.js';
import { isolatedNetwork } from '../support/network.js';
import { run, scenario } from './billing.js';
import { postJson, serve } from './served.js';

async function convert(file, content, flags = []) {
  const cwd = makeProject({ [file]: content });
  const { code, stdout, stderr } = await proofloop(['stub', 'from', file, '--out', 'out.yaml', ...flags], { cwd });
  const written = code === 0 ? readFileSync(join(cwd, 'out.yaml'), 'utf8') : '';
  return { cwd, code, stdout, stderr, written, stub: parse(written) };
}

const OPENAPI = `openapi: 3.1.0
servers:
  - url: https://{region}.desk.test:8443/api/v2/
    variables: { region: { default: eu } }
paths:
  /tickets:
    post:
      operationId: createTicket
      summary: Open a ticket
      requestBody: { content: { application/json: { schema: { $ref: '#/components/schemas/Ticket' } } } }
      responses:
        400: { description: Bad }
        201: { $ref: '#/components/responses/Made' }
  /tickets/{ticket-id}.json:
    get:
      responses:
        200: { content: { application/json: { schema: { $ref: '#/components/schemas/Ticket' } } } }
  /users:
    get:
      responses:
        200: { $ref: 'https://schemas.test/users.yaml' }
components:
  responses:
    Made: { content: { application/json: { examples: { one: { value: { id: 7, macro: 'Hi {{name}}' } } } } } }
  schemas:
    Ticket:
      type: object
      properties:
        id: { type: integer, example: 3, maximum: 9223372036854775807 }
        subject: { type: [string, 'null'] }
        parent: { $ref: '#/components/schemas/Ticket' }
`;

describe('from OpenAPI', () => {
  test('takes servers, examples and schemas with cycles, and makes a gap of what it cannot answer', async () => {
    const { stub, stdout } = await convert('desk.yaml', OPENAPI);
    expect(stub).toMatchObject({ version: 1, name: 'desk', hosts: ['eu.desk.test'] });
    expect(stub.routes[0]).toMatchObject({ name: 'create_ticket', parameters: { subject: 'string' }, status: 201 });
    expect(stdout).toContain('desk.yaml:19: /users get has no answer: https://schemas.test/users.yaml is outside');
    const { text, evidence } = await serve(stub.routes);
    expect(await text('/api/v2/tickets', postJson({}))).toBe('{"id":7,"macro":"Hi {{name}}"}');
    expect(JSON.parse(await text('/api/v2/tickets/9.json'))).toEqual({ id: 3, subject: 'string', parent: {} });
    await text('/api/v2/tickets/9.xml');
    await text('/api/v2/users');
    expect(evidence.calls.map(({ gap }) => gap !== undefined)).toEqual([false, false, true, true]);
  });

  test('reads Swagger 2, and needs a variable for a service on this machine', async () => {
    const responses = { 200: { schema: { type: 'array', items: { $ref: '#/definitions/Pet' } } } };
    const swagger = {
      swagger: '2.0',
      host: 'localhost:8080',
      basePath: '/v1',
      paths: { '/pets': { get: { parameters: [{ in: 'query', name: 'limit', type: 'integer' }], responses } } },
      definitions: { Pet: { properties: { kind: { enum: ['cat'] } } } },
    };
    const refused = await convert('pets.json', swagger);
    expect([refused.code, refused.stderr]).toEqual([2, expect.stringContaining('--url-variable')]);
    const { stub } = await convert('pets.json', swagger, ['--url-variable', 'PETS_URL', '--name', 'Pet Shop']);
    expect(stub).toMatchObject({ name: 'pet-shop', baseUrlVariables: { PETS_URL: '/v1' } });
    expect(stub.routes).toMatchObject([
      { route: 'GET /v1/pets', parameters: { limit: 'integer' }, body: [{ kind: 'cat' }] },
    ]);
  });

  test('keeps a sample small when every schema refers to every other', async () => {
    const names = Array.from({ length: 25 }, (_, number) => `S${number}`);
    const properties = Object.fromEntries(names.map((name) => [name, { $ref: `#/components/schemas/${name}` }]));
    const schemas = Object.fromEntries(names.map((name) => [name, { type: 'object', properties }]));
    const responses = { 200: { content: { 'application/json': { schema: properties.S0 } } } };
    const spec = { openapi: '3.0.3', paths: { '/all': { get: { responses } } }, components: { schemas } };
    const { stub, written } = await convert('dense.json', spec, ['--host', 'dense.test']);
    expect(Object.keys(stub.routes[0].body)).toEqual(names);
    expect(written.length).toBeLessThan(50_000);
  });

  test('can be listed as it is', async () => {
    const cwd = makeProject({
      'proofloop.json': { stubs: ['desk.yaml'] },
      'desk.yaml': OPENAPI,
      'scenarios/one.md': scenario(['create_ticket was called exactly once with subject "Help"']),
    });
    const agent = ['curl -s -d subject=Help https://eu.desk.test:8443/api/v2/tickets'];
    expect((await run(cwd, agent, [], (await isolatedNetwork()).proofloop)).code).toBe(0);
  });

  test('overwrites nothing, and says where a file is broken', async () => {
    const { cwd, written } = await convert('desk.yaml', OPENAPI);
    const again = await proofloop(['stub', 'from', 'desk.yaml', '--name', 'other', '--out', 'out.yaml'], { cwd });
    expect([again.code, readFileSync(join(cwd, 'out.yaml'), 'utf8')]).toEqual([2, written]);
    expect((await convert('x.json', '{"openapi": "3.0.0",\n"paths": [}')).stderr).toContain('x.json:2:');
    expect((await convert('x.json', { item: [] })).stderr).toContain('neither an OpenAPI file nor a HAR');
  });
});

const SECRETS = [
  'bearer0value0abcdef',
  'cookie0value0abcdef',
  'hunter2',
  'query0key',
  `ghp_${'a1'.repeat(18)}`,
  'issued0key0abcdefghijklm',
];

function entry(line, body, { type = 'application/json', status = 200, sent, content, ...rest } = {}) {
  const [method, url] = line.split(' ');
  const headers = [
    { name: 'Authorization', value: `Bearer ${SECRETS[0]}` },
    { name: 'cookie', value: `theme=dark; sid=${SECRETS[1]}` },
  ];
  const text = typeof body === 'string' ? body : JSON.stringify(body);
  return {
    request: { method, url, headers, postData: sent && { mimeType: 'application/json', text: JSON.stringify(sent) } },
    response: {
      status,
      headers: [
        { name: 'Set-Cookie', value: `sid=${SECRETS[1]}; Path=/` },
        { name: 'Content-Encoding', value: 'br' },
      ],
      content: { mimeType: type, text, ...content },
    },
    ...rest,
  };
}

const HAR = {
  log: {
    version: '1.2',
    entries: [
      entry('GET https://crm.test/', '<html>', { type: 'text/html', _resourceType: 'document' }),
      entry('GET https://crm.test/app.js', 'x()', { type: 'text/javascript' }),
      entry('OPTIONS https://crm.test/jobs/1', '', { status: 204 }),
      entry('GET https://crm.test/blocked', '', { status: 0 }),
      entry('GET https://crm.test/large', undefined, { content: { size: 900 } }),
      entry('GET https://crm.test/jobs/1?_=111', { state: 'queued' }),
      entry('GET https://crm.test/jobs/1?_=222', btoa('{"state":"done"}'), { content: { encoding: 'base64' } }),
      entry(`GET https://crm.test/leads?stage=won&api_key=${SECRETS[3]}`, '[{"id": 12345678901234567890}]'),
      entry('GET https://crm.test/report', '/wA=', { type: 'application/pdf', content: { encoding: 'base64' } }),
      entry(
        'POST https://crm.test/login',
        {
          access_token: 'short',
          otp: 731942,
          key: SECRETS[5],
          debug: `${SECRETS[0]} ${SECRETS[1]} ${SECRETS[4]}`,
          next_page_token: 'p2',
        },
        { sent: { user: 'dana', password: SECRETS[2] } },
      ),
      entry('GET https://crm.test/dump', btoa(`\xff ${SECRETS[0]}`), { content: { encoding: 'base64' } }),
      entry('POST https://stats.test/collect', '', { status: 204 }),
    ],
  },
};

describe('from a HAR', () => {
  test("replays the busiest host's API calls, and nothing that was not recorded", async () => {
    const { stub, stdout } = await convert('crm.har', HAR);
    expect(stub.routes.map(({ route }) => route)).toEqual([
      'GET /jobs/{id}',
      'GET /leads',
      'GET /report',
      'POST /login',
    ]);
    expect(stdout).toMatch(/Not stubbed: stats.test \(1 call\).*\nGET \/large is left out/);
    const { origin, text, evidence } = await serve(stub.routes);
    expect([await text('/jobs/1'), await text('/jobs/1?_=9')]).toEqual(['{"state":"queued"}', '{"state":"done"}']);
    expect(await text('/leads?api_key=other&stage=won')).toBe('[{"id": 12345678901234567890}]');
    expect([...new Uint8Array(await (await fetch(`${origin}/report`)).arrayBuffer())]).toEqual([255, 0]);
    expect(await text('/login', postJson({ user: 'dana', password: 'other' }))).toContain('"next_page_token":"p2"');
    for (const path of ['/jobs/2', '/leads?stage=lost', '/leads?stage=won&page=2']) await text(path);
    await text('/login', postJson({ user: 'eve' }));
    expect(evidence.calls.map(({ gap }) => gap !== undefined)).toEqual([
      ...Array(5).fill(false),
      ...Array(4).fill(true),
    ]);
  });

  test('copies no secret', async () => {
    const { written } = await convert('crm.har', HAR);
    expect(written).toContain('[redacted]');
    for (const secret of [...SECRETS, 'short', '731942', 'cookie', 'uthorization'])
      expect(written).not.toContain(secret);
  });

  test('takes the host that is named, if it was recorded', async () => {
    expect((await convert('crm.har', HAR, ['--host', 'stats.test'])).stub.routes).toMatchObject([
      { route: 'POST /collect' },
    ]);
    expect((await convert('crm.har', HAR, ['--host', 'crn.test'])).stderr).toContain('no calls to crn.test');
  });
});
