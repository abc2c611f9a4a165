export const LOGIN = `import { users } from './store.js';

export function findUser(email) {
  return users.find((user) => user.email === email);
}

export function logIn(email, password) {
  const user = findUser(email);
  if (!user) throw new Error('Unknown user');
  if (!user.checkPassword(password)) throw new Error('Wrong password');
  return { userId: user.id };
}
`;

export const INVOICE = `const TAX_RATE = 0.2;

export function lineTotal({ price, quantity }) {
  return Math.ceil(price * quantity * (1 + TAX_RATE) * 100) / 100;
}

export function invoiceTotal(lines) {
  return lines.reduce((sum, line) => sum + lineTotal(line), 0);
}
`;

/** The code of acme/app, with the faults that its issues report. */
export const APP_FILES = {
  'README.md':
    '# Acme dashboard\n\nWhere customers see and pay their invoices.\n\n## Running it\n\n    npm install\n    npm test\n',
  '.gitignore': 'node_modules/\n.env\n',
  'package.json': `${JSON.stringify({ name: 'acme-app', version: '1.0.0', type: 'module', scripts: { test: 'node --test' } }, null, 2)}\n`,
  'src/store.js': 'export const users = [];\n',
  'src/login.js': LOGIN,
  'src/invoice.js': INVOICE,
  'test/invoice.test.js': `import assert from 'node:assert';
import test from 'node:test';
import { invoiceTotal } from '../src/invoice.js';

test('adds tax', () => {
  assert.equal(invoiceTotal([{ price: 10, quantity: 2 }]), 24);
});
`,
};

export const TEST_WORKFLOW = `name: test
on: [pull_request]
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: npm test
`;

export const PASSING = [{ context: 'ci/test', state: 'success', description: 'All tests passed' }];
