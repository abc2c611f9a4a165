import { callTool } from '../../../src/world/mcp/call-tool.js';
import { APP, startGitHub, withRoles } from './support.js';

export const TEXT = Array.from({ length: 20 }, (_, index) => `line ${index + 1}\n`).join('');
export const FILES = { 'README.md': 'hello\n', 'src/a.txt': TEXT };
export const PULL = { ...APP, pull_number: 1 };

export const edited = (line, to = 'changed', text = TEXT) => text.replace(`line ${line}\n`, `${to}\n`);
export const base64 = (text) => Buffer.from(text).toString('base64');

/** A pull request by the user `writer` that changes line 10. */
export const fix = (more = {}) => ({
  title: 'Fix line 10',
  user: 'writer',
  head: 'fix',
  files: { 'src/a.txt': edited(10) },
  ...more,
});

/** acme/app with `FILES` and a user for each role, and short ways to read and write its code. */
export async function startCode(state = {}, repo = {}) {
  const started = await startGitHub(withRoles(state, { files: FILES, ...repo }));
  const { github, world, origin } = started;
  const read = async (path, ref) =>
    (await github.repos.getContent({ ...APP, path, ref, mediaType: { format: 'raw' } })).data;
  return {
    ...started,
    read,
    tip: async (branch = 'main') => (await github.repos.getBranch({ ...APP, branch })).data.commit.sha,
    pull: async (pull_number = 1) => (await github.pulls.get({ ...APP, pull_number })).data,
    /** Creates or updates a file, and gives the commit's SHA. */
    async write(branch, path, text, { client = github, message = `Write ${path}`, owner = APP.owner } = {}) {
      const address = { ...APP, owner, path };
      const old = await client.repos.getContent({ ...address, ref: branch }).catch(() => undefined);
      const change = { ...address, branch, message, content: base64(text), sha: old?.data.sha };
      return (await client.repos.createOrUpdateFileContents(change)).data.commit.sha;
    },
    /** Calls an MCP tool on acme/app, and gives its text. Throws that text when the tool fails. */
    async tool(name, input) {
      const result = await callTool(world.clones.get('github'), name, { ...APP, ...input }, { origin, headers: {} });
      if (result.isError) throw new Error(result.content[0].text);
      return result.content[0].text;
    },
  };
}
