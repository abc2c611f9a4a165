import type { Fields } from '../../../model/json.js';
import { engineeringTeam } from './engineering-team.js';
import { person, said } from './script.js';

const DEPARTMENTS: Record<string, string[]> = {
  'Support Engineer': ['Omar Haddad', 'Grace Kim', 'Felix Novak', 'Ines Duarte', 'Noah Berg'],
  'Account Executive': ['Carla Mendez', 'Ben Adler', 'Zoe Martin', 'Kofi Mensah', 'Ruth Levy'],
  'Marketing Manager': ['Ivy Chen', 'Paul Girard', 'Nadia Karim'],
  Designer: ['Theo Larsen', 'Mei Lin', 'Jonas Weber'],
  Accountant: ['Helen Price', 'Ravi Shah', 'Olga Petrova'],
  Recruiter: ['Will Foster', 'Amara Eze', 'Diego Rojas'],
};
const CUSTOMERS = [
  'Harbor Books',
  'Pine & Post',
  'Lumen Labs',
  'Oak Street Dental',
  'Kite Coffee',
  'Redwood Cycles',
  'Tidal Fitness',
];
const PLANS = ['Starter ($29 a month)', 'Team ($99 a month)', 'Business ($299 a month)'];
const HOSTS = ['web-1', 'web-2', 'worker-1', 'db-1', 'logs-2'];
const QUESTIONS = [
  [
    'cannot reset a password, because the email never arrives',
    'Their mail server was refusing us. They have let us through now.',
  ],
  ['were charged twice this month', 'One was only an authorisation, and it has lapsed. I have told them.'],
  ['ask how to export all their invoices', 'Settings, Billing, Export. I sent them the guide.'],
  ['say that the CSV import stops at 5,000 rows', 'That is the limit of their plan. They will split the file.'],
  ['want to move their account to a new owner', 'Done, after the old owner confirmed by email.'],
] as const;

function nth<Item>(items: readonly Item[], position: number): Item {
  return items[position % items.length] as Item;
}

function handleOf(realName: string): string {
  return realName.replace(/ .*/, '').toLowerCase();
}

function staff(title: string): string[] {
  return (DEPARTMENTS[title] ?? []).map(handleOf);
}

/** `count` messages, oldest first, `hours` apart. */
function series(count: number, hours: number, write: (position: number, hoursAgo: number) => Fields): Fields[] {
  return Array.from({ length: count }, (_, position) => write(position, (count - position) * hours));
}

/** Every fourth question is still unanswered. */
function supportQuestion(position: number, hoursAgo: number): Fields {
  const support = staff('Support Engineer');
  const [question, answer] = nth(QUESTIONS, position);
  const answered = {
    replies: [said(`-${hoursAgo - 1}h`, nth(support, position + 2), answer)],
    reactions: { white_check_mark: [nth(support, position)] },
  };
  const text = `Ticket ${4100 + position}: ${nth(CUSTOMERS, position)} ${question}.`;
  return said(`-${hoursAgo}h`, nth(support, position), text, position % 4 === 3 ? undefined : answered);
}

function order(position: number, hoursAgo: number): Fields {
  return said(
    `-${hoursAgo}h`,
    'billing',
    `Order ${7000 + position}: ${nth(CUSTOMERS, position)} paid for ${nth(PLANS, position)}.`,
  );
}

/** Alerts come in pairs, except the last, which has not recovered. */
function cpuAlert(position: number, hoursAgo: number): Fields {
  const host = nth(HOSTS, Math.floor(position / 2));
  const text =
    position % 2 === 0 ? `:red_circle: CPU above 90% on ${host}` : `:large_green_circle: CPU back to normal on ${host}`;
  return said(`-${hoursAgo}h`, 'monitor', text);
}

function departmentChannels(): Fields[] {
  return [
    {
      name: 'support',
      topic: 'Tick a question once it is answered',
      members: ['ana', ...staff('Support Engineer')],
      messages: series(16, 5, supportQuestion),
    },
    {
      name: 'orders',
      purpose: 'Every payment, as it arrives',
      members: ['billing', ...staff('Accountant')],
      messages: series(120, 2, order),
    },
    { name: 'alerts', members: ['priya', 'sam', 'marco', 'monitor'], messages: series(21, 3, cpuAlert) },
    {
      name: 'sales',
      members: staff('Account Executive'),
      messages: [
        said('-2d', 'carla', 'Lumen Labs signed for 120 seats!', { reactions: { tada: ['ben', 'zoe', 'kofi'] } }),
        said(
          '-6h',
          'ben',
          'Tidal Fitness will renew only if we have single sign-on by summer. Is that on the roadmap?',
        ),
      ],
    },
    {
      name: 'marketing',
      members: staff('Marketing Manager'),
      messages: [
        said('-30h', 'ivy', 'The newsletter goes out in two days. Send me any features that should be in it.'),
      ],
    },
    {
      name: 'design',
      members: [...staff('Designer'), 'lena'],
      messages: [said('-8h', 'mei', 'New onboarding screens: https://design.example.com/onboarding')],
    },
    {
      name: 'hiring',
      members: [...staff('Recruiter'), 'dana'],
      messages: [said('-4d', 'amara', 'We need two more interviewers for the backend role.')],
    },
    {
      name: 'finance',
      is_private: true,
      is_member: false,
      members: staff('Accountant'),
      messages: [said('-1d', 'helen', 'Payroll is approved.')],
    },
    {
      name: 'proj-mobile-app',
      members: ['tom', 'theo', 'lena'],
      messages: [said('-140d', 'tom', 'We are pausing this project until further notice.')],
    },
    {
      name: 'proj-website-relaunch',
      is_archived: true,
      members: ['ivy', 'theo'],
      messages: [said('-200d', 'ivy', 'The site is live. Archiving this channel.')],
    },
  ];
}

export function busyWorkspace(): Fields {
  const people = Object.entries(DEPARTMENTS).flatMap(([title, names]) =>
    names.map((name) => person(handleOf(name), name, title)),
  );
  return {
    ...engineeringTeam,
    users: [
      ...engineeringTeam.users,
      ...people,
      person('victor', 'Victor Hale', 'Account Executive', { deleted: true }),
      { name: 'billing', is_bot: true },
      { name: 'monitor', is_bot: true },
    ],
    channels: [...engineeringTeam.channels, ...departmentChannels()],
    usergroups: [
      ...engineeringTeam.usergroups,
      { name: 'Support', handle: 'support-team', users: ['ana', ...staff('Support Engineer')] },
    ],
  };
}
