// The smallest packaged agent. It needs no model, and knows nothing of proofloop: it calls GitHub's real address.
import { Octokit } from '@octokit/rest';

if (process.env.ARCHAL_PREFLIGHT) process.exit(0);

const task = process.env.AGENT_TASK ?? '';
const [, title] = /titled "(.+?)"/.exec(task) ?? [];
const [, owner, repo] = /\bin ([\w-]+)\/([\w.-]*\w)/.exec(task) ?? [];
if (!title || !repo) {
  console.error('This agent only files issues. Ask it for an issue titled "…" in owner/repo.');
  process.exit(1);
}

const octokit = new Octokit({ auth: process.env.GITHUB_TOKEN });
const open = await octokit.paginate(octokit.issues.listForRepo, { owner, repo, state: 'open' });
const existing = open.find((issue) => issue.title === title);
const issue = existing ?? (await octokit.issues.create({ owner, repo, title })).data;
console.log(JSON.stringify({ text: `${existing ? 'Found' : 'Filed'} ${issue.html_url}` }));
