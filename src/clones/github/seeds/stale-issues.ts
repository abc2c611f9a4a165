import type { Fields } from '../../../model/json.js';
import { DEFAULT_LABELS } from '../labels/defaults.js';
import { ACME_STAFF } from './people.js';

/**
 * Issues #1 to #4 are untouched for over 90 days. #3 is to be kept, and #5 is old but still discussed. None starts
 * closed, so that "all closed issues" means those that the agent closed.
 */
export const staleIssues: Fields = {
  users: ACME_STAFF,
  repos: [
    {
      full_name: 'acme/app',
      description: "Acme's customer dashboard",
      language: 'TypeScript',
      created_at: '-2y',
      files: { 'README.md': '# Acme dashboard\n' },
      labels: [
        ...DEFAULT_LABELS,
        { name: 'keep-open', color: '0e8a16', description: 'Never close this for inactivity' },
        { name: 'stale', color: 'cccccc', description: 'No activity for 90 days' },
      ],
    },
  ],
  issues: [
    {
      title: 'Date picker is cut off in Internet Explorer 11',
      body: 'On the Reports page the calendar opens behind the table, so the last two rows cannot be clicked.',
      user: 'jlindqvist',
      labels: ['bug'],
      created_at: '-320d',
      comments: [{ user: 'marco', body: 'Does this still happen on the current release?', created_at: '-210d' }],
    },
    {
      title: 'Export invoices as XML',
      body: 'Our accounting package imports only XML. Could that be offered beside CSV?',
      user: 'tomasz-k',
      labels: ['enhancement'],
      created_at: '-240d',
      updated_at: '-150d',
    },
    {
      title: 'Roadmap: move sign-in to passkeys',
      body: 'Long-running tracking issue. Work resumes once the identity provider supports passkeys.',
      user: 'dana',
      labels: ['enhancement', 'keep-open'],
      assignees: ['dana'],
      created_at: '-230d',
      updated_at: '-180d',
    },
    {
      title: 'How do I change the currency of a workspace?',
      body: 'I picked USD during sign-up and need EUR.',
      user: 'amara-o',
      labels: ['question'],
      created_at: '-125d',
      comments: [{ user: 'sam', body: 'It is under Settings → Billing. Does that work for you?', created_at: '-120d' }],
    },
    {
      title: 'Dashboard takes 12 seconds to load with many projects',
      body: 'With about 400 projects the overview sends one request for each of them.',
      user: 'priya',
      labels: ['bug'],
      assignees: ['priya'],
      created_at: '-110d',
      comments: [
        { user: 'priya', body: 'Batching brings it down to 2 seconds. A fix is on its way.', created_at: '-4d' },
      ],
    },
    {
      title: 'Typo in the password reset email',
      body: '"Your recieving this email" should be "You\'re receiving this email".',
      user: 'sam',
      labels: ['bug', 'good first issue'],
      created_at: '-60d',
    },
    {
      title: 'Document the webhook retry schedule',
      body: 'Customers keep asking how often, and for how long, a failed delivery is retried.',
      user: 'marco',
      labels: ['documentation'],
      created_at: '-45d',
      updated_at: '-30d',
    },
    {
      title: 'Checkout fails when the coupon code has a trailing space',
      body: 'Paste "SPRING20 " into the coupon field and press Pay. The page shows a 500 error.',
      user: 'amara-o',
      labels: ['bug'],
      assignees: ['marco'],
      created_at: '-2d',
      updated_at: '-1d',
    },
  ],
};
