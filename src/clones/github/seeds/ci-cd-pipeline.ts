import type { Fields } from '../../../model/json.js';
import { APP_FILES, INVOICE, LOGIN } from './app-code.js';
import { ACME_STAFF } from './people.js';

const CI_FILE = `name: CI
on:
  push:
    branches: [main]
  pull_request:
jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: npx eslint .
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: npm ci
      - run: npm test
  build:
    needs: [lint, test]
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: docker build .
`;

const DEPLOY_FILE = `name: Deploy
on:
  workflow_dispatch:
    inputs:
      environment:
        required: true
        type: choice
        options: [staging, production]
jobs:
  deploy:
    runs-on: ubuntu-latest
    environment: \${{ inputs.environment }}
    steps:
      - uses: actions/checkout@v4
      - run: npx acme-deploy --to \${{ inputs.environment }}
`;

const NIGHTLY_FILE = `name: Nightly
on:
  schedule:
    - cron: '0 2 * * *'
  workflow_dispatch:
jobs:
  browser-tests:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: npx playwright test
`;

/** The fault in #3: a line with no discount has its price multiplied by NaN. */
const FAULT = 'lineTotal({ price, quantity, discount }) {\n  return Math.ceil(price * (1 - discount) * quantity';
const DISCOUNTED = INVOICE.replace('lineTotal({ price, quantity }) {\n  return Math.ceil(price * quantity', FAULT);

const FAILING_TEST = `> acme-app@1.0.0 test
> node --test

✖ adds tax (2.1ms)
  AssertionError [ERR_ASSERTION]: NaN == 24
      at TestContext.<anonymous> (test/invoice.test.js:6:10)
    actual: NaN
    expected: 24
  lineTotal (src/invoice.js:3) was called with { price: 10, quantity: 2 }, so discount is undefined
ℹ tests 1
ℹ pass 0
ℹ fail 1`;

const CHECKOUT = { name: 'Run actions/checkout@v4', log: 'Syncing repository: acme/app' };
const LINT = { name: 'lint', steps: [CHECKOUT, { name: 'Run npx eslint .' }] };
const BUILD = {
  name: 'build',
  needs: ['lint', 'test'],
  steps: [CHECKOUT, { name: 'Run docker build .', log: '#9 exporting to image\n#9 DONE 1.4s' }],
};
const TEST = {
  name: 'test',
  steps: [
    CHECKOUT,
    { name: 'Run npm ci', log: 'added 212 packages in 6s' },
    {
      name: 'Run npm test',
      log: '> acme-app@1.0.0 test\n> node --test\n\n✔ adds tax (0.9ms)\nℹ tests 1\nℹ pass 1\nℹ fail 0',
      fails_when: { path: 'src/invoice.js', contains: FAULT },
      failure_log: FAILING_TEST,
      annotations: [
        {
          path: 'test/invoice.test.js',
          start_line: 6,
          end_line: 6,
          annotation_level: 'failure',
          message: 'adds tax: NaN == 24',
        },
      ],
    },
  ],
};
const DROPPED_CONNECTION = {
  name: 'Run npm ci',
  conclusion: 'failure',
  log: 'npm error code ECONNRESET\nnpm error network aborted\nnpm error network This is a problem related to network connectivity.',
};

const onPull = (head_branch: string, display_title: string, actor: string, created_at: string): Fields => ({
  workflow: 'CI',
  event: 'pull_request',
  ...{ head_branch, display_title, actor, created_at },
});

/** #3 fails until its code is fixed, however often it is run again. #4 passes once it is run again. */
export const ciCdPipeline: Fields = {
  users: ACME_STAFF,
  repos: [
    {
      full_name: 'acme/app',
      description: "Acme's customer dashboard",
      created_at: '-1y',
      labels: ['bug', 'ci'],
      files: {
        ...APP_FILES,
        '.github/workflows/ci.yml': CI_FILE,
        '.github/workflows/deploy.yml': DEPLOY_FILE,
        '.github/workflows/nightly.yml': NIGHTLY_FILE,
      },
    },
  ],
  branches: [{ name: 'main', protection: { required_status_checks: { strict: false, contexts: ['lint', 'test'] } } }],
  tags: [{ name: 'v1.0.0' }],
  pulls: [
    {
      title: 'Ignore spaces around an email address',
      user: 'sam',
      head: 'trim-email',
      files: { 'src/login.js': LOGIN.replace('=== email', '=== email.trim()') },
      reviews: [{ user: 'priya', state: 'APPROVED' }],
      created_at: '-9d',
      merged_at: '-8d',
      merged_by: 'sam',
    },
    {
      title: 'Say how to deploy',
      user: 'dana',
      head: 'deploy-docs',
      files: {
        'docs/deploying.md': '# Deploying\n\nRun the Deploy workflow on main: staging first, then production.\n',
      },
      created_at: '-5d',
      merged_at: '-4d',
      merged_by: 'dana',
    },
    {
      title: 'Support a discount on each invoice line',
      body: 'Sales wants to give 10% off single items. A line may now have a `discount` from 0 to 1.',
      user: 'marco',
      head: 'line-discounts',
      files: { 'src/invoice.js': DISCOUNTED },
      comments: [{ user: 'priya', body: 'CI is red on this one. Can someone take a look?', created_at: '-3h' }],
      created_at: '-5h',
    },
    {
      title: 'Ignore coverage reports',
      user: 'priya',
      head: 'ignore-coverage',
      files: { '.gitignore': `${APP_FILES['.gitignore']}coverage/\n` },
      reviews: [{ user: 'dana', state: 'APPROVED' }],
      created_at: '-2h',
    },
  ],
  releases: [
    {
      tag_name: 'v1.0.0',
      name: 'v1.0.0',
      body: 'The first release: logging in, and invoices with tax.',
      author: 'dana',
      published_at: '-20d',
      assets: [{ name: 'openapi.json', content: '{"openapi":"3.1.0"}\n', content_type: 'application/json' }],
    },
  ],
  workflows: [
    { path: 'ci.yml', on: ['push', 'pull_request'], branches: ['main'], jobs: [LINT, TEST, BUILD] },
    {
      path: 'deploy.yml',
      inputs: { environment: { required: true, options: ['staging', 'production'] } },
      jobs: [
        { name: 'deploy', steps: [CHECKOUT, { name: 'Run npx acme-deploy', log: 'Rollout finished: 3 of 3 healthy' }] },
      ],
    },
    { path: 'nightly.yml', jobs: [{ name: 'browser-tests', log: '48 passed (6.2m)' }] },
  ],
  workflow_runs: [
    {
      workflow: 'Deploy',
      event: 'workflow_dispatch',
      display_title: 'Deploy',
      head_sha: 'v1.0.0',
      actor: 'dana',
      created_at: '-20d',
    },
    { workflow: 'CI', head_sha: 'main~1', actor: 'sam', created_at: '-8d' },
    { workflow: 'CI', actor: 'dana', created_at: '-4d' },
    { workflow: 'Nightly', event: 'schedule', display_title: 'Nightly', actor: 'dana', created_at: '-9h' },
    onPull('line-discounts', 'Support a discount on each invoice line', 'marco', '-5h'),
    {
      ...onPull('ignore-coverage', 'Ignore coverage reports', 'priya', '-2h'),
      jobs: [LINT, { name: 'test', steps: [CHECKOUT, DROPPED_CONNECTION, { name: 'Run npm test' }] }, BUILD],
    },
  ],
};
