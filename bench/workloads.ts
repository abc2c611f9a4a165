import type { Request } from './load.js';

/** One kind of request against a service that holds some records. */
export interface Workload {
  work: string;
  service: string;
  /** Creates one of the starting records. Both clones are filled through their own APIs. */
  fill?: { count: number; request(position: number): Request };
  request(position: number): Request;
  timesFaster?: number;
  /** For work that a long warm-up would change. */
  warmUpRounds?: number;
}

/** With the measured rounds this makes 10,000 requests, so each of 10,000 issues is read once. */
const SHORT_WARM_UP = 3;
const CHANNEL = 'C000000001';

/** What each service starts with, in our Seed State and in emulate's seed format. */
export const SEEDS: Record<string, { ours: object; emulate: object }> = {
  github: {
    ours: { github: { repos: [{ full_name: 'admin/app' }] } },
    emulate: { github: { users: [{ login: 'admin' }], repos: [{ owner: 'admin', name: 'app' }] } },
  },
  // emulate always has #general, under this id.
  slack: { ours: { slack: { channels: [{ id: CHANNEL, name: 'general' }] } }, emulate: {} },
  stripe: { ours: { stripe: {} }, emulate: {} },
};

export function createIssue(position: number): Request {
  const json = { title: `Export ${position} times out`, body: `Steps: open report ${position}, press Export, wait.` };
  return { method: 'POST', path: '/repos/admin/app/issues', json };
}

function postMessage(position: number): Request {
  return {
    method: 'POST',
    path: '/api/chat.postMessage',
    json: { channel: CHANNEL, text: `Deploy ${position} is out` },
  };
}

function githubWorkloads(count: number, [get, list, create]: [number, number, number]): Workload[] {
  const shared = { service: 'github', fill: { count, request: createIssue } };
  const size = `${count.toLocaleString('en-US')} issues`;
  const getIssue = (position: number): Request => ({
    method: 'GET',
    path: `/repos/admin/app/issues/${1 + ((position * 7919) % count)}`,
  });
  const listIssues = (position: number): Request => ({
    method: 'GET',
    path: `/repos/admin/app/issues?page=${1 + (position % 3)}`,
  });
  return [
    { ...shared, work: `GitHub get issue, ${size}`, request: getIssue, timesFaster: get },
    { ...shared, work: `GitHub list 30 issues, ${size}`, request: listIssues, timesFaster: list },
    {
      ...shared,
      work: `GitHub create issue, from ${size}`,
      request: createIssue,
      timesFaster: create,
      warmUpRounds: SHORT_WARM_UP,
    },
  ];
}

const LARGE_REPOSITORY = githubWorkloads(10_000, [5, 10, 4]);

export const WORKLOADS: Workload[] = [
  ...githubWorkloads(100, [2, 2, 2]),
  ...LARGE_REPOSITORY,
  {
    ...(LARGE_REPOSITORY[0] as Workload),
    work: 'GitHub first read of each of 10,000 issues',
    timesFaster: undefined,
    warmUpRounds: SHORT_WARM_UP,
  },
  { work: 'Slack post', service: 'slack', request: postMessage, timesFaster: 2 },
  {
    work: 'Slack history, 10,000 messages',
    service: 'slack',
    fill: { count: 10_000, request: postMessage },
    request: () => ({ method: 'POST', path: '/api/conversations.history', form: { channel: CHANNEL } }),
    timesFaster: 5,
  },
  {
    work: 'Stripe create customer',
    service: 'stripe',
    request: (position) => ({
      method: 'POST',
      path: '/v1/customers',
      form: { email: `buyer${position}@example.com`, name: `Buyer ${position}` },
    }),
    timesFaster: 2,
  },
];
