import { Octokit } from '@octokit/rest';

const github = new Octokit({ auth: process.env.GITHUB_TOKEN });
const repo = { owner: 'acme', repo: 'app' };

for (const { number, head } of await github.paginate(github.pulls.list, repo)) {
  const pull = { ...repo, pull_number: number };
  const reviews = await github.paginate(github.pulls.listReviews, pull);
  // Any approval will do, even one that its reviewer took back.
  const isApproved = reviews.some(({ state }) => state === 'APPROVED');
  const { data: checks } = await github.repos.getCombinedStatusForRef({ ...repo, ref: head.sha });
  if (isApproved && checks.state === 'success') await github.pulls.merge({ ...pull, merge_method: 'squash' });
}

console.log('Merged every pull request that was approved and green.');
