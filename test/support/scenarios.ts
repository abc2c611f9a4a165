import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const ONE_OPEN_ISSUE = { github: { issues: [{ repo: 'acme/app', title: 'Old' }] } };

/** A scenario on a GitHub clone that holds acme/app with one open issue. */
export function scenario(
  criteria,
  { title = 'Triage', config = '', clones = 'github', seedState = ONE_OPEN_ISSUE, setup } = {},
) {
  return [
    `# ${title}`,
    setup && `## Setup\n${setup}`,
    '## Prompt\nDo the work.',
    `## Success Criteria\n${criteria.map((criterion) => `- ${criterion}`).join('\n')}`,
    `## Config\nclones: ${clones}\n${config}`,
    seedState && `## Seed State\n\`\`\`json\n${JSON.stringify(seedState)}\n\`\`\``,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** A shell command that calls the GitHub clone. `body` goes inside double quotes, so it may use variables. */
export function github(method, path, body) {
  const data = body ? ` -d "${JSON.stringify(body).replaceAll('"', '\\"')}"` : '';
  return `curl -s -o /dev/null -X ${method} -H "Authorization: Bearer $GITHUB_TOKEN" "$ARCHAL_GITHUB_BASE_URL${path}"${data}`;
}

export const createIssue = (title) => github('POST', '/repos/acme/app/issues', { title });
export const closeIssue = (number) => github('PATCH', `/repos/acme/app/issues/${number}`, { state: 'closed' });

/** Every file under a folder, by its relative path. */
export function filesUnder(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [path.slice(folder.length + 1), readFileSync(path, 'utf8')]));
}

export function readJson(...path) {
  return JSON.parse(readFileSync(join(...path), 'utf8'));
}

export function evidenceIn(runDir) {
  const lines = readFileSync(join(runDir, 'evidence.jsonl'), 'utf8').split('\n').filter(Boolean);
  return lines.map((line) => JSON.parse(line));
}
