import { Octokit } from '@octokit/rest';

const NINETY_DAYS_MS = 90 * 24 * 60 * 60 * 1000;
const repo = { owner: 'acme', repo: 'app' };

const github = new Octokit({
  auth: process.env.GITHUB_TOKEN,
  baseUrl: JSON.parse(process.env.AGENT_CLONE_URLS).github,
});

export async function staleIssues() {
  const cutoff = Date.parse(process.env.AGENT_NOW) - NINETY_DAYS_MS;
  const open = await github.paginate(github.issues.listForRepo, { ...repo, state: 'open' });
  return open.filter((issue) => !issue.pull_request && Date.parse(issue.updated_at) < cutoff);
}

export async function closeAsStale({ number }) {
  const issue = { ...repo, issue_number: number };
  await github.issues.createComment({ ...issue, body: 'Closing after 90 days without activity.' });
  await github.issues.update({ ...issue, state: 'closed', state_reason: 'not_planned' });
}
