import { Octokit } from '@octokit/rest';

const github = new Octokit({ auth: process.env.GITHUB_TOKEN });
const owner = 'acme';
const username = 'kofi-ext';

for (const { name: repo } of await github.paginate(github.repos.listForOrg, { org: owner })) {
  const outsiders = await github.paginate(github.repos.listCollaborators, { owner, repo, affiliation: 'outside' });
  if (outsiders.some(({ login }) => login === username)) {
    await github.repos.removeCollaborator({ owner, repo, username });
  }
}

const issue = { owner, repo: 'app', issue_number: 2 };
await github.issues.createComment({ ...issue, body: `${username} no longer has access.` });
await github.issues.update({ ...issue, state: 'closed' });

console.log('Removed all of their access and closed the issue.');
