import { parse } from 'yaml';
import { type Fields, isObject } from '../../../../model/json.js';
import { Gap } from '../../../../world/exchange.js';
import { baseName } from '../../../git/trees.js';
import { WEB } from '../../api/wire.js';
import type { Db } from '../../context.js';
import type { Repo } from '../../repos/collections.js';
import type { Resolvers } from '../engine/fields.js';

const ISSUE_TEMPLATE = /^\.github\/issue_template\/[^/]+\.md$/i;
const PULL_TEMPLATE = /^(\.github\/|docs\/)?pull_request_template(\/[^/]+)?\.(md|txt)$/i;
const CHOOSER = /^\.github\/issue_template\/config\.ya?ml$/i;
const SECURITY_POLICY = /^(\.github\/|docs\/)?security\.md$/i;
const FRONT_MATTER = /^---\r?\n(.*?)\r?\n---\r?\n(.*)$/s;

function filesLike(db: Db, repo: Repo, pattern: RegExp): { filename: string; body: string }[] {
  const files = db.files.by('repo', repo.full_name).filter((file) => pattern.test(file.path));
  return files.map((file) => ({ filename: baseName(file.path), body: file.content }));
}

/** GitHub passes over a template whose heading it cannot read. */
function headingOf(yaml: string): Fields {
  try {
    const heading: unknown = parse(yaml);
    return isObject(heading) ? heading : {};
  } catch {
    return {};
  }
}

function chooserOf(db: Db, repo: Repo): Fields {
  return headingOf(filesLike(db, repo, CHOOSER)[0]?.body ?? '');
}

/** A field that comes from a file which the clone does not read. Without the file it is truthfully empty. */
function unlessFile(pattern: RegExp, empty: unknown): Resolvers<Repo>[string] {
  return (repo, _, { db }) => {
    const [file] = filesLike(db, repo, pattern);
    if (file) throw new Gap(`what GraphQL tells from ${file.filename}`);
    return empty;
  };
}

/** The fields that come from a repository's templates and other community files. */
export const templateFields: Resolvers<Repo> = {
  isBlankIssuesEnabled: (repo, _, { db }) => chooserOf(db, repo).blank_issues_enabled !== false,
  contactLinks: (repo, _, { db }) => [chooserOf(db, repo).contact_links].flat().filter(isObject),
  isSecurityPolicyEnabled: (repo, _, { db }) => filesLike(db, repo, SECURITY_POLICY).length > 0,
  securityPolicyUrl: (repo, _, { db }) =>
    filesLike(db, repo, SECURITY_POLICY).length > 0 ? `${WEB}/${repo.full_name}/security/policy` : null,
  codeOfConduct: unlessFile(/^(\.github\/|docs\/)?code_of_conduct\.md$/i, null),
  fundingLinks: unlessFile(/^\.github\/funding\.yml$/i, []),
  pullRequestTemplates: (repo, _, { db }) => filesLike(db, repo, PULL_TEMPLATE),
  issueTemplates: (repo, _, { db }) =>
    filesLike(db, repo, ISSUE_TEMPLATE).flatMap(({ filename, body: text }) => {
      const [, yaml = '', body = ''] = FRONT_MATTER.exec(text) ?? [];
      const { name, about, title } = headingOf(yaml);
      const asText = (value: unknown): string | null => (typeof value === 'string' ? value : null);
      return asText(name) ? { filename, name, about: asText(about), title: asText(title), body: body.trimStart() } : [];
    }),
};
