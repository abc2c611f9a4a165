import type { Fields } from '../../../model/json.js';
import { DEFAULT_LABELS } from '../labels/defaults.js';
import { APP_FILES } from './app-code.js';
import { ACME_STAFF } from './people.js';
import { smallProjectCode } from './small-project-code.js';

export const smallProject: Fields = {
  users: ACME_STAFF,
  orgs: [
    { login: 'acme', name: 'Acme', members: ['dana', 'marco', 'priya', 'sam'], default_repository_permission: 'write' },
  ],
  repos: [
    {
      full_name: 'acme/app',
      description: "Acme's customer dashboard",
      language: 'JavaScript',
      license: 'MIT',
      topics: ['dashboard', 'billing'],
      created_at: '-1y',
      pushed_at: '-1d',
      files: APP_FILES,
      labels: [
        ...DEFAULT_LABELS,
        { name: 'priority: high', color: 'b60205', description: 'Fix before the next release' },
      ],
    },
  ],
  ...smallProjectCode,
  milestones: [
    { title: 'v1.0', state: 'closed', created_at: '-90d', closed_at: '-30d', due_on: '-30d' },
    { title: 'v1.1', description: 'Sign-in fixes and exports', created_at: '-30d', due_on: '+14d' },
  ],
  issues: [
    {
      title: 'Run the tests on every pull request',
      body: 'They only run on laptops today, and main has been broken twice this month.',
      user: 'dana',
      labels: ['enhancement'],
      assignees: ['marco'],
      milestone: 'v1.0',
      created_at: '-50d',
      closed_at: '-33d',
      closed_by: 'marco',
    },
    {
      title: 'Login fails when the email has capital letters',
      body: '1. Sign up as ana@example.com\n2. Log in as Ana@Example.com\n\nExpected: logged in. Actual: "Unknown user".',
      user: 'amara-o',
      labels: ['bug', 'priority: high'],
      assignees: ['priya'],
      milestone: 'v1.1',
      created_at: '-9d',
      comments: [
        { user: 'priya', body: 'Reproduced. The look-up compares addresses as they were typed.', created_at: '-8d' },
        { user: 'sam', body: 'Support has had three tickets about this since Monday.', created_at: '-3d' },
      ],
    },
    {
      title: 'Export the invoice list as CSV',
      body: 'Finance teams copy the table by hand at the end of each month.',
      user: 'sam',
      labels: ['enhancement'],
      milestone: 'v1.1',
      created_at: '-7d',
    },
    {
      title: 'README does not say which Node version is needed',
      body: 'Installing on Node 16 fails with a syntax error.',
      user: 'tomasz-k',
      labels: ['documentation', 'good first issue'],
      created_at: '-5d',
    },
    {
      title: 'Invoice total is off by one cent',
      body: 'Three items at $0.10 with 20% tax show $0.37. The card is charged $0.36.',
      user: 'jlindqvist',
      created_at: '-2d',
    },
    {
      title: 'Cannot log in since I changed phones',
      body: 'My new keyboard capitalises the first letter of my address, and the site says "Unknown user".',
      user: 'tomasz-k',
      created_at: '-5h',
    },
  ],
};
