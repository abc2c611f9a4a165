import { HEADS } from '../../git/refs.js';
import { validationFailed } from '../api/errors.js';
import type { Acting, Db } from '../context.js';
import type { Repo } from '../repos/collections.js';
import { commitFiles } from './committing.js';
import { mirrorFiles, storeRef } from './records.js';
import { placeOf, storedRefs, storeOf, tipOf } from './repository.js';

// What becomes of the code when a repository is made, forked or given another default branch.

/** `auto_init` */
export function addReadme(acting: Acting, repo: Repo): void {
  const readme = repo.description ? `# ${repo.name}\n${repo.description}\n` : `# ${repo.name}`;
  const commit = commitFiles(acting, repo, undefined, { message: 'Initial commit', files: [['README.md', readme]] });
  storeRef(acting.db, repo, HEADS + repo.default_branch, commit.sha);
}

export function forkCode(db: Db, parent: Repo, fork: Repo, onlyDefaultBranch = false): void {
  db.shared_stores.put({ repo_id: fork.id, store: storeOf(db, parent) });
  const defaultRef = HEADS + parent.default_branch;
  const refs = storedRefs(db, parent).filter(({ name }) => !onlyDefaultBranch || name === defaultRef);
  for (const { name, sha } of refs) {
    const { table, name: short } = placeOf(db, name);
    table.put({ repo: fork.full_name, name: short, sha, forced_updates: 0 });
  }
  mirrorFiles(db, fork, null, tipOf(db, fork));
}

/** Call it with the repository as it was. Refuses a branch that does not exist. */
export function switchDefaultBranch(db: Db, repo: Repo, branch: string): void {
  if (branch === repo.default_branch) return;
  const tip = tipOf(db, repo, branch);
  if (!tip) {
    const message = `The branch ${branch} was not found. Please push that ref first or create it via the Git Data API.`;
    throw validationFailed({ resource: 'Repository', field: 'default_branch', code: 'invalid', message });
  }
  mirrorFiles(db, repo, tipOf(db, repo), tip);
}
