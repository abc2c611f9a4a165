import type { Fields } from '../../../model/json.js';
import { DEFAULT_LABELS } from '../labels/defaults.js';
import { enterpriseCode } from './enterprise-code.js';
import { ACME_STAFF } from './people.js';

const LABELS = [
  ...DEFAULT_LABELS,
  { name: 'security', color: 'b60205', description: 'Needs review by the security team' },
  { name: 'compliance', color: '5319e7', description: 'Needed for the SOC 2 audit' },
  { name: 'needs-triage', color: 'fbca04', description: 'Nobody has looked at this yet' },
  { name: 'sev-1', color: 'b60205', description: 'Customers cannot work' },
  { name: 'sev-2', color: 'd93f0b', description: 'Customers have a workaround' },
];

const PRIVATE = { private: true, created_at: '-3y', pushed_at: '-1d', collaborators: [], labels: LABELS };

/** Access comes from teams. The contractor `kofi-ext` is an outside collaborator whose contract has ended. */
export const enterpriseRepo: Fields = {
  users: [
    ...ACME_STAFF,
    { login: 'lena', name: 'Lena Brandt', email: 'lena@example.com' },
    { login: 'yuki', name: 'Yuki Tanaka', email: 'yuki@example.com' },
    { login: 'kofi-ext', name: 'Kofi Mensah', email: 'kofi@example.org', company: 'Northwind Consulting' },
  ],
  orgs: [
    {
      login: 'acme',
      name: 'Acme',
      description: 'Billing software for small businesses',
      members_can_create_repositories: false,
      members: [{ login: 'dana', role: 'admin' }, 'marco', 'priya', 'sam', 'lena', 'yuki'],
    },
  ],
  repos: [
    {
      ...PRIVATE,
      full_name: 'acme/app',
      description: "Acme's customer dashboard",
      language: 'TypeScript',
      allow_merge_commit: false,
      delete_branch_on_merge: true,
      collaborators: [{ login: 'kofi-ext', permission: 'write' }],
    },
    {
      ...PRIVATE,
      full_name: 'acme/payments',
      description: 'Charges, refunds and payouts',
      language: 'Go',
      topics: ['pci'],
    },
    { ...PRIVATE, full_name: 'acme/infra', description: 'Cloud accounts and networks', language: 'HCL' },
    {
      ...PRIVATE,
      full_name: 'acme/legacy-billing',
      description: 'Replaced by acme/payments',
      language: 'Ruby',
      archived: true,
      pushed_at: '-400d',
    },
    {
      ...PRIVATE,
      full_name: 'acme/sdk',
      description: 'The client library for the Acme API',
      language: 'TypeScript',
      license: 'MIT',
      private: false,
      stargazers_count: 412,
    },
  ],
  teams: [
    { org: 'acme', name: 'Engineering', members: [{ login: 'dana', role: 'maintainer' }, 'octocat'], repos: ['sdk'] },
    {
      org: 'acme',
      name: 'Frontend',
      parent: 'engineering',
      members: [{ login: 'marco', role: 'maintainer' }, 'sam'],
      repos: ['app'],
    },
    {
      org: 'acme',
      name: 'Platform',
      parent: 'engineering',
      members: [{ login: 'priya', role: 'maintainer' }, 'yuki'],
      repos: ['payments', { repo: 'infra', permission: 'maintain' }],
    },
    {
      org: 'acme',
      name: 'Security',
      members: [{ login: 'lena', role: 'maintainer' }],
      repos: ['app', 'payments', 'infra'].map((repo) => ({ repo, permission: 'maintain' })),
    },
  ],
  ...enterpriseCode,
  milestones: [
    { repo: 'acme/app', title: 'SOC 2 audit', created_at: '-60d', due_on: '+21d' },
    { repo: 'acme/payments', title: 'Payouts v2', created_at: '-45d', due_on: '+40d' },
  ],
  issues: [
    {
      repo: 'acme/app',
      title: 'Quarterly access review',
      body: 'The auditors need evidence that everyone with write access still needs it. @acme/security signs off.',
      user: 'lena',
      type: 'Task',
      labels: ['compliance'],
      assignees: ['lena'],
      milestone: 'SOC 2 audit',
      created_at: '-20d',
    },
    {
      repo: 'acme/app',
      title: 'Remove contractors whose engagement has ended',
      body: 'The Northwind contract ended last month. Their access should have gone with it.',
      user: 'lena',
      type: 'Task',
      parent: 1,
      labels: ['compliance', 'security'],
      milestone: 'SOC 2 audit',
      created_at: '-19d',
    },
    {
      repo: 'acme/app',
      title: 'SAML login loops when the session cookie has expired',
      body: 'Customers on Okta bounce between the two sign-in pages until they clear their cookies.',
      user: 'sam',
      type: 'Bug',
      labels: ['bug', 'sev-2'],
      assignees: ['marco'],
      created_at: '-6d',
      comments: [
        { user: 'marco', body: 'We redirect before dropping the stale cookie. Working on it.', created_at: '-2d' },
      ],
    },
    {
      repo: 'acme/app',
      title: 'Audit log export leaves out deleted users',
      body: 'Rows whose actor has been deleted are in the table and not in the CSV.',
      user: 'yuki',
      labels: ['needs-triage'],
      created_at: '-1d',
    },
    {
      repo: 'acme/payments',
      title: 'A retried refund can be sent twice',
      body: 'After a gateway time-out the worker retries with a new idempotency key. Two customers were refunded twice.',
      user: 'priya',
      type: 'Bug',
      labels: ['bug', 'sev-1'],
      assignees: ['priya', 'yuki'],
      created_at: '-2d',
      comments: [{ user: 'yuki', body: 'Retries are switched off until the fix is out.', created_at: '-20h' }],
    },
    {
      repo: 'acme/payments',
      title: 'Pay out in euros',
      body: 'Sellers in the EU lose about 2% to conversion.',
      user: 'dana',
      type: 'Feature',
      labels: ['enhancement'],
      milestone: 'Payouts v2',
      created_at: '-40d',
    },
    {
      repo: 'acme/infra',
      title: 'Rotate the production database credentials',
      body: 'They are past the 90 days that our policy allows. This is evidence for acme/app#1.',
      user: 'lena',
      labels: ['security', 'compliance'],
      assignees: ['yuki'],
      created_at: '-15d',
      closed_at: '-10d',
      closed_by: 'yuki',
    },
    {
      repo: 'acme/sdk',
      title: 'The paging helper stops after 100 invoices',
      body: '`invoices.listAll()` never follows the second cursor. Seen in 3.2.0.',
      user: 'amara-o',
      labels: ['needs-triage'],
      created_at: '-3d',
    },
  ],
};
