import { commitsBetween } from '../../git/history.js';
import type { RefUpdate } from '../../git/receive-pack.js';
import { HEADS } from '../../git/refs.js';
import { callerOf } from '../accounts/accounts.js';
import { lineageOf } from '../accounts/teams.js';
import type { Acting, Db } from '../context.js';
import type { Pull } from '../pulls/collection.js';
import { openPullsInto, trialMergeOf } from '../pulls/comparison.js';
import { unmetRequirements } from '../pulls/mergeability.js';
import { can } from '../repos/access.js';
import type { Repo } from '../repos/collections.js';
import type { Protection } from './collections.js';
import { isFastForward } from './records.js';
import { objectsOf } from './repository.js';
import { unmetChecks } from './statuses.js';

/** The protection that binds the caller. Administrators are exempt unless it says otherwise. */
export function bindingProtection(acting: Acting, repo: Repo, branch: string): Protection | undefined {
  const protection = acting.db.branch_protections.get(repo.full_name, branch);
  return protection && (protection.enforce_admins || !can(acting, repo, 'admin')) ? protection : undefined;
}

/** Why the caller may not move a ref like this, in GitHub's sentences. */
export function pushViolations(acting: Acting, repo: Repo, { name, before, after }: RefUpdate): string[] {
  const { db } = acting;
  const branch = name.slice(HEADS.length);
  const protection = name.startsWith(HEADS) ? db.branch_protections.get(repo.full_name, branch) : undefined;
  if (!protection || before === after) return [];
  // These two rules hold for administrators too.
  if (!after && !protection.allow_deletions) return ['Cannot delete this protected branch'];
  if (before && after && !protection.allow_force_pushes && !isFastForward(db, repo, before, after)) {
    return ['Cannot force-push to this branch'];
  }
  if (!bindingProtection(acting, repo, branch) || (!before && !protection.block_creations)) return [];
  const violations = accessViolations(acting, repo, protection);
  if (!before || !after) return violations;
  const gained = commitsBetween(objectsOf(db, repo), before, after);
  if (protection.required_linear_history && gained.some((commit) => commit.parents.length > 1)) {
    violations.push('This branch must not contain merge commits.');
  }
  const pull = openPullsInto(db, repo, branch).find((candidate) => isMergeOf(db, repo, candidate, after));
  if (pull) return [...violations, ...unmetRequirements(db, pull, protection)];
  if (protection.required_pull_request_reviews) violations.push('Changes must be made through a pull request.');
  return [...violations, ...unmetChecks(db, repo, after, protection)];
}

/** What stops the caller from changing a branch by any means. */
export function accessViolations(acting: Acting, repo: Repo, { lock_branch, restrictions }: Protection): string[] {
  if (lock_branch) return ['Cannot change this locked branch'];
  if (!restrictions || can(acting, repo, 'maintain')) return [];
  const login = callerOf(acting);
  const isListed = restrictions.users.includes(login) || isInTeams(acting.db, repo, login, restrictions.teams);
  return isListed ? [] : ["You're not authorized to push to this branch."];
}

/** Whether someone is in one of these teams of the repository's organization, or in a team under one. */
export function isInTeams(db: Db, repo: Repo, login: string, slugs: readonly string[]): boolean {
  return db.team_members
    .by('login', login)
    .some(({ team_id }) => lineageOf(db, team_id).some((team) => team.org === repo.owner && slugs.includes(team.slug)));
}

/** A pull request may be merged on someone's own machine and pushed, so long as nothing is added to it. */
function isMergeOf(db: Db, repo: Repo, pull: Pull, sha: string): boolean {
  if (sha === pull.head_sha) return true;
  const objects = objectsOf(db, repo);
  const { parents, tree } = objects.commit(sha);
  const trial = parents.length === 2 && parents[1] === pull.head_sha ? trialMergeOf(db, pull) : undefined;
  return trial !== undefined && objects.commit(trial).tree === tree && objects.commit(trial).parents[0] === parents[0];
}
