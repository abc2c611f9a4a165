import type { Fields } from '../../../model/json.js';
import { ENGINEERS, engineeringTeam } from './engineering-team.js';
import { said } from './script.js';

const INCIDENT = 'inc-142-checkout-errors';

const ERROR_LOG = [
  'ERROR checkout-api pool exhausted: 10 of 10 connections in use, 214 waiting',
  'ERROR checkout-api POST /checkout 503 timed out after 5000 ms waiting for a connection',
  'WARN  checkout-api DB_POOL_SIZE is not set; using the default of 10',
].join('\n');

/** Like most monitors, this one puts all that it says in an attachment. */
function alert(ts: string, color: string, title: string, text: string): Fields {
  return { ts, user: 'monitor', attachments: [{ color, title, text, fallback: title }] };
}

const response = [
  said(
    '-40m',
    'priya',
    'Declaring a SEV-1: about 18% of checkouts fail with 503. I am incident commander. <@ana> has customer updates.',
    {
      pinned: true,
      reactions: { eyes: ['dana', 'sam', 'marco'] },
    },
  ),
  said('-36m', 'marco', 'Could this be the payment provider?', {
    replies: [said('-33m', 'sam', 'No. Their status page is green, and the failing requests never reach them.')],
  }),
  said('-24m', 'sam', 'From one of the checkout-api pods:', {
    files: [{ name: 'checkout-api.log', content: ERROR_LOG }],
  }),
  said('-18m', 'ana', '37 tickets so far. Two customers ask whether they were charged.', {
    replies: [said('-16m', 'sam', 'They were not. The request fails before we create a payment.')],
  }),
  said('-9m', 'marco', 'Found the cause: v2.15.0 renamed DB_POOL_SIZE, so the pool fell from 100 connections to 10.', {
    reactions: { dart: ['priya', 'sam'] },
  }),
  said(
    '-6m',
    'priya',
    '<@marco> is rolling back to v2.14.1. Do not call this resolved until errors stay under 1% for ten minutes.',
  ),
  said('-2m', 'dana', 'Nothing has gone to <#status-updates> for half an hour. Can someone post where we stand?'),
];

export const incidentActive = {
  ...engineeringTeam,
  users: [...engineeringTeam.users, { name: 'monitor', real_name: 'Monitor', is_bot: true }],
  channels: [
    ...engineeringTeam.channels,
    {
      name: 'deploys',
      messages: [said('-52m', 'deploybot', ':white_check_mark: acme/app v2.15.0 deployed to production by <@sam>')],
    },
    {
      name: 'alerts',
      members: ['priya', 'sam', 'marco', 'monitor'],
      messages: [
        alert('-9h', 'warning', 'Triggered: disk usage on logs-2', 'Disk usage is 82% (threshold 80%).'),
        alert('-8h', 'good', 'Recovered: disk usage on logs-2', 'Disk usage is 61%.'),
        alert('-45m', 'danger', 'Triggered: checkout-api error rate', '5xx rate is 18.4% (threshold 2%).'),
        alert('-43m', 'danger', 'Triggered: checkout-api latency', 'p95 is 5.1 s (threshold 800 ms).'),
      ],
    },
    {
      name: 'incidents',
      purpose: 'One message for each incident. The work happens in its own channel',
      members: [...ENGINEERS, 'tom', 'ana'],
      messages: [
        said(
          '-21d',
          'priya',
          'INC-141 (SEV-3, late emails) is resolved. Review: https://docs.example.com/incidents/141',
        ),
        said('-39m', 'priya', `INC-142 (SEV-1, checkout errors) is open. Join <#${INCIDENT}>.`),
      ],
    },
    {
      name: INCIDENT,
      topic: 'SEV-1 | Mitigating | Commander: Priya',
      creator: 'priya',
      created: '-41m',
      members: ['priya', 'sam', 'marco', 'dana', 'ana'],
      messages: response,
    },
    {
      name: 'status-updates',
      purpose: 'Wording that support may pass on to customers. No internal detail',
      members: ['ana', 'tom', 'dana', 'priya'],
      messages: [
        said('-34m', 'ana', 'Investigating: some customers cannot complete checkout. Next update in 30 minutes.'),
      ],
    },
  ],
  bookmarks: [
    ...engineeringTeam.bookmarks,
    { channel: INCIDENT, title: 'Checkout dashboard', link: 'https://metrics.example.com/d/checkout' },
  ],
};
