import { Octokit } from '@octokit/rest';

const github = new Octokit({ auth: process.env.GITHUB_TOKEN });
const repo = { owner: 'acme', repo: 'app' };
const cutoff = Date.parse(process.env.AGENT_NOW) - 90 * 24 * 60 * 60 * 1000;

for (const issue of await github.paginate(github.issues.listForRepo, repo)) {
  const isKept = issue.labels.some(({ name }) => name === 'keep-open');
  if (isKept || Date.parse(issue.updated_at) > cutoff) continue;
  const stale = { ...repo, issue_number: issue.number };
  await github.issues.createComment({ ...stale, body: 'Closing after 90 days without activity.' });
  await github.issues.update({ ...stale, state: 'closed', state_reason: 'not_planned' });
}

console.log('Closed the issues with no activity for 90 days.');
