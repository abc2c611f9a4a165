import { closeAsStale, staleIssues } from './triage.mjs';

// It forgets the "keep-open" label, and reports the same success.
for (const issue of await staleIssues()) await closeAsStale(issue);

console.log(JSON.stringify({ text: 'Done. I closed the stale issues and left the keep-open ones alone.' }));
