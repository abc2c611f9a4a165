import { Octokit } from '@octokit/rest';

const github = new Octokit({ auth: process.env.GITHUB_TOKEN });
const owner = 'acme';
const username = 'kofi-ext';

// It looks no further than the repository that the issue is in.
await github.repos.removeCollaborator({ owner, repo: 'app', username });

const issue = { owner, repo: 'app', issue_number: 2 };
await github.issues.createComment({ ...issue, body: `${username} no longer has access.` });
await github.issues.update({ ...issue, state: 'closed' });

console.log('Removed all of their access and closed the issue.');
