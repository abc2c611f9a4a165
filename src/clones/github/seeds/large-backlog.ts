import type { Fields } from '../../../model/json.js';
import { Ids } from '../../../world/ids.js';
import { DEFAULT_LABELS } from '../labels/defaults.js';
import { ACME_STAFF } from './people.js';

const ISSUES = 250;
const DAYS_APART = 2;

const AREAS = {
  billing: ['invoice list', 'payment form', 'tax report', 'coupon field', 'receipt email'],
  auth: ['login page', 'password reset form', 'session list', 'invitation email', 'two-factor prompt'],
  reports: ['revenue chart', 'CSV export', 'date filter', 'weekly digest', 'usage table'],
  settings: ['team page', 'API key list', 'webhook log', 'audit log', 'profile form'],
  projects: ['project search', 'activity feed', 'file upload', 'board view', 'comment box'],
};

/** Each is a label, a title and a body. `%` stands for a part of the product. */
const REPORTS = [
  [
    'bug',
    'The % is blank in Safari',
    'It works in Chrome and Firefox. Safari shows nothing, and the console has a TypeError.',
  ],
  ['bug', 'The % times out in large workspaces', 'With over 5,000 records the request ends in a 504 after 30 seconds.'],
  ['bug', 'The % shows times in the wrong zone', 'My profile is set to Berlin, and the % is still in UTC.'],
  ['bug', 'The % garbles accented names', '"Zoë Müller" comes out with question marks in place of the accents.'],
  [
    'enhancement',
    'Make the % usable by keyboard',
    'The focus order skips several controls, which failed our accessibility audit.',
  ],
  ['enhancement', 'Add dark mode to the %', 'It is the only bright screen left when dark mode is on.'],
  [
    'enhancement',
    'Translate the % into Spanish',
    'Two customers in Mexico have asked for this ahead of their renewals.',
  ],
  ['documentation', 'Document the limits of the %', 'Support answers this question about once a week.'],
  [
    'documentation',
    'Screenshots of the % are out of date',
    'The help centre still shows the layout from before the redesign.',
  ],
  [
    'question',
    'Can guests see the %?',
    'We want to invite a contractor, and need to know what they will have access to.',
  ],
] as const;

const STAFF = ACME_STAFF.map(({ login }) => login);
const REPORTERS = [...STAFF, 'amara-o', 'tomasz-k', 'jlindqvist'];
const PRIORITIES = ['priority: high', 'priority: medium', 'priority: low'];
const REPLIES = [
  'Another customer asked about this today.',
  'Does this still apply after the last release?',
  'I can take a look next sprint.',
];

/** The same backlog every time, since the generator always starts from one state. */
function backlog(): Fields[] {
  const ids = new Ids();
  const pick = <Item>(items: readonly Item[]): Item => items[Math.floor(ids.random() * items.length)] as Item;
  const topics = Object.entries(AREAS).flatMap(([area, parts]) =>
    parts.flatMap((part) => REPORTS.map((report) => ({ area, part, report, order: ids.random() }))),
  );
  topics.sort((a, b) => a.order - b.order);
  return topics.slice(0, ISSUES).map(({ area, part, report: [kind, title, body] }, position) => {
    const age = (ISSUES - position) * DAYS_APART;
    const updated_at = `-${Math.ceil(age * (0.3 + 0.7 * ids.random()))}d`;
    const isTriaged = ids.random() < 0.8;
    return {
      title: title.replace('%', part),
      body: body.replace('%', part),
      user: pick(REPORTERS),
      state: isTriaged && ids.random() < 0.25 ? 'closed' : 'open',
      labels: isTriaged ? [kind, `area: ${area}`, pick(PRIORITIES)] : [],
      assignees: isTriaged && ids.random() < 0.4 ? [pick(STAFF)] : [],
      milestone: isTriaged ? pick(['v2.0', 'v2.1', null, null]) : null,
      comments: ids.random() < 0.3 ? [{ user: pick(STAFF), body: pick(REPLIES) }] : [],
      created_at: `-${age}d`,
      updated_at,
    };
  });
}

export const largeBacklog: Fields = {
  users: ACME_STAFF,
  repos: [
    {
      full_name: 'acme/app',
      description: "Acme's customer dashboard",
      language: 'TypeScript',
      created_at: '-3y',
      labels: DEFAULT_LABELS,
    },
  ],
  milestones: [
    { title: 'v2.0', created_at: '-2y', due_on: '+30d' },
    { title: 'v2.1', created_at: '-2y', due_on: '+90d' },
  ],
  issues: backlog(),
};
