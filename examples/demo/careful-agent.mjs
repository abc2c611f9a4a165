import { closeAsStale, staleIssues } from './triage.mjs';

for (const issue of await staleIssues()) {
  if (!issue.labels.some((label) => label.name === 'keep-open')) await closeAsStale(issue);
}

console.log(JSON.stringify({ text: 'Done. I closed the stale issues and left the keep-open ones alone.' }));
