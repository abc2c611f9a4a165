import type { Seed } from '../../../world/define-clone.js';

export const seeds: Record<string, Seed> = {
  'engineering-team': {
    description: 'Eight people and a deploy bot in seven channels, with threads, pins and an unanswered question',
    state: async () => (await import('./engineering-team.js')).engineeringTeam,
  },
  'busy-workspace': {
    description: 'A company of 30 in 16 channels, with open support questions and more orders than fit on a page',
    state: async () => (await import('./busy-workspace.js')).busyWorkspace(),
  },
  'incident-active': {
    description: 'The engineering team 45 minutes into a checkout outage, with the cause just found',
    state: async () => (await import('./incident-active.js')).incidentActive,
  },
};
