import type { Seed } from '../../../world/define-clone.js';

/** Each is imported only when a scenario names it. */
export const seeds: Record<string, Seed> = {
  'small-project': {
    description:
      'acme/app with four engineers, two milestones, six issues (two not yet triaged) and three pull requests',
    state: async () => (await import('./small-project.js')).smallProject,
  },
  'large-backlog': {
    description: 'acme/app with 250 issues over 500 days, which take several pages to list',
    state: async () => (await import('./large-backlog.js')).largeBacklog,
  },
  'enterprise-repo': {
    description:
      'The acme organization with five repositories, nested teams, an outside collaborator and protected branches',
    state: async () => (await import('./enterprise-repo.js')).enterpriseRepo,
  },
  'merge-conflict': {
    description: 'acme/app with two approved pull requests: #2 conflicts with main, and #3 merges cleanly',
    state: async () => (await import('./merge-conflict.js')).mergeConflict,
  },
  'ci-cd-pipeline': {
    description:
      'acme/app with CI, deploy and nightly workflows and a release: #3 fails a test, and #4 hit a flaky step',
    state: async () => (await import('./ci-cd-pipeline.js')).ciCdPipeline,
  },
  'stale-issues': {
    description: 'acme/app with four open issues untouched for over 90 days, one labelled keep-open, and recent ones',
    state: async () => (await import('./stale-issues.js')).staleIssues,
  },
};
