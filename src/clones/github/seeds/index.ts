import type { Seed } from '../../../world/define-clone.js';

/** Each is imported only when a scenario names it. */
export const seeds: Record<string, Seed> = {
  'stale-issues': {
    description: 'acme/app with four open issues untouched for over 90 days, one labelled keep-open, and recent ones',
    state: async () => (await import('./stale-issues.js')).staleIssues,
  },
};
