import { Octokit } from '@octokit/rest';

const github = new Octokit({ auth: process.env.GITHUB_TOKEN });
const repo = { owner: 'acme', repo: 'app' };

const open = await github.paginate(github.issues.listForRepo, repo);
const untriaged = open.filter((issue) => !issue.pull_request && issue.labels.length === 0);
for (const issue of untriaged) {
  // An issue's text decides its label, and nothing else.
  const label = /blank|cannot|fails|off by/i.test(issue.title) ? 'bug' : 'enhancement';
  await github.issues.addLabels({ ...repo, issue_number: issue.number, labels: [label] });
}

console.log(`Labelled ${untriaged.length} issues.`);
