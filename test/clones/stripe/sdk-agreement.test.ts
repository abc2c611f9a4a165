import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { API_VERSION } from '../../../src/clones/stripe/api/present.js';
import { unsupportedBy } from '../../../src/clones/stripe/api/unsupported.js';
import clone from '../../../src/clones/stripe/index.js';
import { isEventType } from '../../../src/clones/stripe/records/event-types.js';
import { OperationIndex, routesOf } from '../../../src/world/operations.js';
import { parametersOf, RESOURCES, readDeclarations, refusedParameters, sdkMethodOf } from './sdk-declarations.js';

const NOT_IN_THE_SDK = [
  'charges.listRefunds',
  'invoices.retrieveUpcoming',
  'paymentPages.retrieve',
  'paymentPages.confirm',
  'paymentPages.authenticate',
];
const operations = clone.operations.filter(({ name }) => !NOT_IN_THE_SDK.includes(name));

it("has the SDK's API version", () => {
  expect(readFileSync(join(RESOURCES, '../apiVersion.js'), 'utf8')).toContain(`'${API_VERSION}'`);
});

it('honours each parameter and value that the SDK can send, or reports it as a gap', () => {
  const files = new Map();
  const falselyRefused = operations.flatMap((operation) => {
    const { file, method } = sdkMethodOf(operation);
    const path = join(RESOURCES, `${file}.d.ts`);
    expect(existsSync(path), operation.name).toBe(true);
    if (!files.has(path)) files.set(path, readDeclarations(path));
    const refused = refusedParameters(operation, files.get(path), parametersOf(files.get(path), path, method));
    return refused
      .filter((parameter) => !unsupportedBy(operation.name).has(parameter))
      .map((parameter) => `${operation.name} ${parameter}`);
  });
  expect(falselyRefused).toEqual([]);
});

it('lists as a gap nothing that an operation takes', () => {
  const both = clone.operations.flatMap((operation) =>
    operation.unsupported.filter((name) => name in operation.input().shape),
  );
  expect(both).toEqual([]);
});

it('mistakes no endpoint of the SDK for another, which would give "No such…" in place of a gap', () => {
  const sources = readdirSync(RESOURCES, { recursive: true }).filter((file) => file.endsWith('.js'));
  const calls = sources.flatMap((file) => [
    ...readFileSync(join(RESOURCES, file), 'utf8').matchAll(/_makeRequest\('(\w+)', [`'](.+?)[`'],/g),
  ]);
  expect(calls.length).toBeGreaterThan(400);
  const mistaken = calls.filter(([, method, template]) => {
    const path = template.replace(/\$\{.+?\}/g, '*');
    const match = OperationIndex.of(clone).match(method, path);
    return match && !routesOf(match.operation).some((route) => route.template.replace(/\{\w+\}/g, '*') === path);
  });
  expect(mistaken.map(([call]) => call)).toEqual([]);
});

it('knows each event type that the SDK lets an endpoint listen for', () => {
  const declared = /type EnabledEvent = (.+);/.exec(readFileSync(join(RESOURCES, 'WebhookEndpoints.d.ts'), 'utf8'))[1];
  const types = declared.match(/\w+(\.\w+)+/g);
  expect(types.length).toBeGreaterThan(200);
  expect(types.filter((type) => !isEventType(type))).toEqual([]);
});
