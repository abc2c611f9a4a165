import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDestination } from './rules.js';
import { UserProxy } from './user-proxy.js';

const isProxied = (NO_PROXY, authority) =>
  new UserProxy({ HTTPS_PROXY: 'proxy.test:3128', NO_PROXY }).addressFor(parseDestination(authority, 443), 'https') !==
  undefined;

test.each([
  ['', 'a.test', true],
  ['', 'localhost', false],
  ['*', 'a.test', false],
  ['A.test', 'api.a.test', false],
  ['b.test, .a.test', 'a.test', false],
  ['*.a.test', 'api.a.test', false],
  ['a.test', 'aa.test', true],
  ['a.test:8443', 'a.test', true],
  ['a.test:8443', 'a.test:8443', false],
  ['192.0.2.0/24', '192.0.2.7', false],
  ['192.0.2.0/24', '198.51.100.7', true],
  ['192.0.2.0/24', 'a.test', true],
  ['2001:db8::1', '[2001:DB8::1]', false],
])('with NO_PROXY=%s, %s is proxied: %s', (exemptions, authority, expected) => {
  expect(isProxied(exemptions, authority)).toBe(expected);
});

test('any password survives the proxy variable, and no NO_PROXY breaks the choice', () => {
  const property = fc.property(fc.string({ unit: 'grapheme' }), fc.string(), (password, NO_PROXY) => {
    const HTTPS_PROXY = `http://ada:${encodeURIComponent(password)}@proxy.test`;
    const destination = { host: 'a.test', port: 443 };
    expect(new UserProxy({ HTTPS_PROXY }).addressFor(destination, 'https')).toMatchObject({ password, port: 80 });
    expect(() => new UserProxy({ HTTPS_PROXY, NO_PROXY }).addressFor(destination, 'https')).not.toThrow();
  });
  fc.assert(property, { seed: 1 });
});
