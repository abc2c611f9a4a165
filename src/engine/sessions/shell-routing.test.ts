import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shellScript } from './shell-routing.js';

const text = fc.string({ unit: fc.constantFrom(...'\'"`$\\(){};#%!* \n\taé') });

test('any value reaches the shell as it is, and the old one comes back', () => {
  const property = fc.property(text, text, (old, value) => {
    const script = shellScript({
      set: { SET: value, 'not; a name': 'x' },
      prepend: { LIST: { value, separator: ':' } },
      unset: ['GONE'],
    });
    const show = `printf '%s\\0' "$SET" "$LIST" "\${GONE-unset}"`;
    const env = { SET: old, LIST: old, GONE: old };
    const shown = execFileSync('/bin/sh', ['-ec', `${script}\n${show}; proofloop_unroute; ${show}`], { env });
    expect(shown.toString().split('\0')).toEqual([value, old ? `${value}:${old}` : value, 'unset', old, old, old, '']);
  });
  fc.assert(property, { seed: 3, numRuns: 60 });
});
