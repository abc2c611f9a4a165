import { refusal } from '../api/errors.js';
import type { Db, State } from '../context.js';
import type { Repo, RepoSettings } from './collections.js';

const LONGEST_NAME = 100;

const DEFAULT_SETTINGS: RepoSettings = {
  has_issues: true,
  has_projects: true,
  has_wiki: true,
  has_discussions: false,
  has_downloads: true,
  is_template: false,
  allow_squash_merge: true,
  allow_merge_commit: true,
  allow_rebase_merge: true,
  allow_auto_merge: false,
  allow_update_branch: false,
  allow_forking: true,
  delete_branch_on_merge: false,
  web_commit_signoff_required: false,
  squash_merge_commit_title: 'COMMIT_OR_PR_TITLE',
  squash_merge_commit_message: 'COMMIT_MESSAGES',
  merge_commit_title: 'MERGE_MESSAGE',
  merge_commit_message: 'PR_TITLE',
};

/** A repository with GitHub's defaults, not yet stored. */
export function blankRepo({ clock, ids }: State, owner: string, name: string, id = ids.next('repo', 500_001)): Repo {
  const now = clock.iso();
  return {
    id,
    full_name: `${owner}/${name}`,
    owner,
    name,
    description: '',
    homepage: '',
    private: false,
    visibility: 'public',
    archived: false,
    fork: false,
    parent_id: null,
    default_branch: 'main',
    language: null,
    license: null,
    topics: [],
    stargazers_count: 0,
    ...DEFAULT_SETTINGS,
    created_at: now,
    updated_at: now,
    pushed_at: now,
  };
}

/** The name that GitHub would give: it writes a hyphen for what a name may not hold. Refuses one that is taken. */
export function availableName(db: Db, owner: string, wanted: string, renamed?: Repo): string {
  const name = wanted
    .trim()
    .replace(/[^\w.-]+/g, '-')
    .replace(/\.git$/, '');
  const problem = nameProblem(db, owner, name, renamed);
  if (!problem) return name;
  throw refusal(422, renamed ? 'Validation Failed' : 'Repository creation failed.', {
    errors: [{ resource: 'Repository', code: 'custom', field: 'name', message: problem }],
  });
}

function nameProblem(db: Db, owner: string, name: string, renamed?: Repo): string | undefined {
  if (name === '') return 'name is too short (minimum is 1 character)';
  if (name.length > LONGEST_NAME) return `name is too long (maximum is ${LONGEST_NAME} characters)`;
  if (name === '.' || name === '..') return 'name is reserved';
  const isTaken = db.repos.by('name', `${owner}/${name}`.toLowerCase()).some((repo) => repo.id !== renamed?.id);
  return isTaken ? 'name already exists on this account' : undefined;
}

/** `private` and `visibility` say the same thing twice, and a caller may give either. */
export function visibilityOf(given: Partial<Pick<Repo, 'private' | 'visibility'>>): typeof given {
  if (given.visibility) return { visibility: given.visibility, private: given.visibility !== 'public' };
  if (given.private === undefined) return {};
  return { visibility: given.private ? 'private' : 'public', private: given.private };
}
