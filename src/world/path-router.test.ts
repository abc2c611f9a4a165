import { expect, test } from 'vitest';
import { PathRouter } from './path-router.js';

const router = new PathRouter();
for (const route of [
  '/a/{path+}',
  '/a/{id}',
  '/a/{ref+}/status',
  '/a/{id}.json',
  '/a/new',
  '/a/new/{x}/y',
  '/b/{from}...{to}',
]) {
  router.add(route, route);
}

test.each([
  ['/a/new', '/a/new', {}],
  ['/a/7', '/a/{id}', { id: '7' }],
  ['/a/7.json', '/a/{id}.json', { id: '7' }],
  ['/a/7xjson', '/a/{id}', { id: '7xjson' }],
  ['/a/x%2Fy', '/a/{id}', { id: 'x/y' }],
  ['/a/fix/it/status', '/a/{ref+}/status', { ref: 'fix/it' }],
  ['/a/new/1/z', '/a/{path+}', { path: 'new/1/z' }],
  ['/b/v1.0...main', '/b/{from}...{to}', { from: 'v1.0', to: 'main' }],
])('%s is %s', (path, value, parameters) => expect(router.match(path)).toEqual({ value, parameters }));

test.each(['/a', '/a/', '/A/7', '/b/main'])('%s has no route', (path) => expect(router.match(path)).toBeUndefined());
