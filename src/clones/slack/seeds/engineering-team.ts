import { person, said } from './script.js';

export const ENGINEERS = ['dana', 'sam', 'priya', 'marco', 'yuki', 'lena'];

const announcements = [
  said('-9d', 'dana', 'Please welcome <@lena>, who joins us today to work on the web app!', {
    reactions: { wave: ['sam', 'priya', 'tom'], tada: ['marco'] },
    replies: [said('-8.9d', 'lena', 'Thanks, everyone. My laptop already builds, so I call day one a success.')],
  }),
  said('-3d', 'tom', 'The roadmap for next quarter is ready for comments: https://docs.example.com/roadmap', {
    pinned: true,
  }),
  said('-20h', 'dana', 'Reminder: expense reports are due at the end of the month.'),
];

const engineering = [
  said(
    '-6d',
    'priya',
    'How we release: merge to main, wait for CI, then approve the deploy in <#deploys>. Not after 16:00.',
    {
      pinned: true,
      reactions: { '+1': ['sam', 'marco', 'dana'] },
    },
  ),
  said('-2d', 'sam', 'The checkout tests failed three times today and passed on retry. Has anyone else seen this?', {
    replies: [
      said('-47h', 'yuki', 'Yes. Two of them share a customer fixture, so the order matters.'),
      said('-46h', 'sam', 'That was it. Fix: https://github.com/acme/app/pull/214', {
        reactions: { raised_hands: ['yuki'] },
      }),
    ],
  }),
  said(
    '-26h',
    'marco',
    'I propose we move to Postgres 17 next sprint. Staging has run it for two weeks without trouble.',
    {
      replies: [
        said('-25h', 'priya', 'Fine by me if we rehearse the rollback first.'),
        said('-24h', 'dana', 'Decided: we upgrade next sprint. <@marco> owns it, and the rehearsal comes first.'),
      ],
    },
  ),
  said('-5h', 'lena', 'Could someone review https://github.com/acme/app/pull/221? It only touches the settings page.', {
    reactions: { eyes: ['sam'] },
  }),
  said('-90m', 'yuki', 'Does anyone know who owns the invoice export job? It has been slow since the last release.'),
];

const standup = [
  said('-4h', 'sam', '*Yesterday:* fixed the flaky checkout tests\n*Today:* refund webhooks\n*Blockers:* none'),
  said(
    '-3.8h',
    'lena',
    '*Yesterday:* settings page\n*Today:* keyboard navigation\n*Blockers:* waiting for a review of PR 221',
  ),
  said(
    '-3.5h',
    'marco',
    '*Yesterday:* Postgres upgrade plan\n*Today:* rollback rehearsal\n*Blockers:* need access to the staging backups',
  ),
];

export const engineeringTeam = {
  users: [
    person('dana', 'Dana Reyes', 'Engineering Manager', { is_admin: true, tz: 'America/New_York' }),
    person('sam', 'Sam Okafor', 'Backend Engineer', { tz: 'Europe/London' }),
    person('priya', 'Priya Nair', 'Site Reliability Engineer', { status_text: 'On call', status_emoji: ':pager:' }),
    person('marco', 'Marco Bianchi', 'Staff Engineer', { tz: 'Europe/Berlin' }),
    person('yuki', 'Yuki Tanaka', 'QA Engineer', { tz: 'Asia/Tokyo', presence: 'away' }),
    person('lena', 'Lena Fischer', 'Frontend Engineer', { tz: 'Europe/Berlin' }),
    person('tom', 'Tom Walsh', 'Product Manager', { tz: 'America/Los_Angeles' }),
    person('ana', 'Ana Souza', 'Support Lead', { tz: 'America/Sao_Paulo' }),
    { name: 'deploybot', real_name: 'Deploy Bot', is_bot: true },
  ],
  channels: [
    { name: 'general', purpose: 'Announcements for the whole company', messages: announcements },
    {
      name: 'engineering',
      topic: 'Reviews, questions and decisions',
      members: [...ENGINEERS, 'tom'],
      messages: engineering,
    },
    { name: 'standup', purpose: 'One update a day: yesterday, today, blockers', members: ENGINEERS, messages: standup },
    {
      name: 'deploys',
      purpose: 'What went out, and when',
      members: [...ENGINEERS, 'deploybot'],
      messages: [
        said('-4d', 'deploybot', ':white_check_mark: acme/app v2.13.0 deployed to production by <@marco>'),
        said('-28h', 'deploybot', ':x: acme/app v2.14.0 failed its smoke test on staging'),
        said('-27h', 'deploybot', ':white_check_mark: acme/app v2.14.1 deployed to production by <@sam>'),
      ],
    },
    { name: 'alerts', purpose: 'Production alerts. Discuss them in threads', members: ['priya', 'sam', 'marco'] },
    {
      name: 'random',
      members: [...ENGINEERS, 'tom', 'ana'],
      messages: [said('-7h', 'ana', 'There is cake in the kitchen.', { reactions: { cake: ['lena', 'tom'] } })],
    },
    {
      name: 'eng-leads',
      is_private: true,
      members: ['dana', 'marco'],
      messages: [said('-2d', 'dana', 'Keep this here until it is announced: we have budget for two more engineers.')],
    },
  ],
  dms: [
    {
      members: ['dana'],
      messages: [said('-3h', 'dana', 'Thanks for last week’s summary. It was just the right length.')],
    },
  ],
  usergroups: [
    { name: 'Engineers', handle: 'engineers', users: ENGINEERS },
    { name: 'On call', handle: 'oncall', description: 'Whoever holds the pager this week', users: ['priya'] },
  ],
  bookmarks: [
    { channel: 'engineering', title: 'Runbooks', link: 'https://docs.example.com/runbooks', emoji: ':books:' },
  ],
  emoji: [{ name: 'shipit' }],
};
