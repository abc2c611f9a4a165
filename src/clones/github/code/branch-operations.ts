import * as z from 'zod';
import { Gap } from '../../../world/exchange.js';
import { boolean } from '../../../world/parameters.js';
import { isAncestor } from '../../git/history.js';
import { HEADS } from '../../git/refs.js';
import { notFound, refusal } from '../api/errors.js';
import { repoInput } from '../api/inputs.js';
import { PAGING_RENAME, paged, paging } from '../api/paging.js';
import { created, redirect, repoUrl, type Schemas, WEB } from '../api/wire.js';
import { type Acting, type Db, type GitHubOperation, operation } from '../context.js';
import { openPullsInto } from '../pulls/comparison.js';
import { type BranchTip, findTip, retarget } from '../pulls/pulls.js';
import { ADMINS_ONLY, readRepo, requireRole, writeRepo } from '../repos/access.js';
import type { Repo } from '../repos/collections.js';
import { commitMerge } from './committing.js';
import { encodePath, presentCommit } from './present.js';
import { checkNewRef, moveRef, moveUnlessProtected } from './refs.js';
import { branchName, findCommit, objectsOf, requireCommit, requireNotEmpty, tipOf } from './repository.js';

const REPO = '/repos/{owner}/{repo}';

export function requireBranch(db: Db, repo: Repo, name: string): BranchTip {
  const branch = findTip(db, repo, branchName(name));
  if (!branch) throw notFound('Branch not found');
  return branch;
}

export function branchUrl(acting: Acting, repo: string, name: string): string {
  return `${repoUrl(acting, repo)}/branches/${encodePath(name)}`;
}

function presentShortBranch(acting: Acting, { repo, name, sha }: BranchTip): Required<Schemas['short-branch']> {
  const protection = acting.db.branch_protections.get(repo.full_name, name);
  const contexts = protection?.required_status_checks?.contexts ?? [];
  const level = protection?.enforce_admins ? 'everyone' : 'non_admins';
  return {
    name,
    commit: { sha, url: `${repoUrl(acting, repo.full_name)}/commits/${sha}` },
    protected: protection !== undefined,
    protection: {
      enabled: protection !== undefined,
      required_status_checks: {
        enforcement_level: protection?.required_status_checks ? level : 'off',
        contexts,
        checks: contexts.map((context) => ({ context, app_id: null })),
      },
    },
    protection_url: `${branchUrl(acting, repo.full_name, name)}/protection`,
  };
}

function presentBranch(acting: Acting, branch: BranchTip): Schemas['branch-with-protection'] {
  const { repo, name, sha } = branch;
  return {
    ...presentShortBranch(acting, branch),
    commit: presentCommit(acting, repo, objectsOf(acting.db, repo).commit(sha)),
    _links: {
      self: branchUrl(acting, repo.full_name, name),
      html: `${WEB}/${repo.full_name}/tree/${encodePath(name)}`,
    },
  };
}

function branchesOf(db: Db, repo: Repo): BranchTip[] {
  return db.branches.by('repo', repo.full_name).map(({ name, sha }) => ({ repo, name, sha }));
}

/** Protection and pull requests into the branch follow it. Pull requests from it are closed. */
function renameBranch(acting: Acting, { repo, name, sha }: BranchTip, newName: string): BranchTip {
  const { db } = acting;
  const protection = db.branch_protections.get(repo.full_name, name);
  const isDefault = name === repo.default_branch;
  if (protection || isDefault) requireRole(acting, repo, 'admin', ADMINS_ONLY);
  checkNewRef(db, repo, HEADS + newName);
  moveRef(acting, repo, HEADS + newName, sha);
  const renamed = { repo: isDefault ? db.repos.update(repo, { default_branch: newName }) : repo, name: newName, sha };
  for (const pull of openPullsInto(db, repo, name)) retarget(acting, pull, renamed);
  if (protection) {
    db.branch_protections.delete(protection);
    db.branch_protections.put({ ...protection, branch: newName });
  }
  moveRef(acting, renamed.repo, HEADS + name, null);
  db.former_branches.put({ repo: repo.full_name, name, new_name: newName });
  const reused = db.former_branches.get(repo.full_name, newName);
  if (reused) db.former_branches.delete(reused);
  return renamed;
}

function syncFork(acting: Acting, { repo, name, sha }: BranchTip): Schemas['merged-upstream'] {
  const { db } = acting;
  const parent = repo.parent_id === null ? undefined : db.repos.get(repo.parent_id);
  const upstream = parent && (findTip(db, parent, name) ?? findTip(db, parent, parent.default_branch));
  if (!upstream) throw refusal(422, 'This repository is not a fork');
  const source = `${upstream.repo.owner}:${upstream.name}`;
  const isFastForward = sha !== upstream.sha && isAncestor(objectsOf(db, repo), sha, upstream.sha);
  const merge = isFastForward
    ? upstream
    : commitMerge(acting, repo, sha, upstream.sha, `Merge branch '${source}' into ${name}`);
  if (merge === 'up-to-date') {
    return { message: `This branch is not behind the upstream ${source}.`, merge_type: 'none', base_branch: source };
  }
  if (typeof merge === 'string') throw refusal(409, 'There are merge conflicts');
  const protection = db.branch_protections.get(repo.full_name, name);
  const move = protection?.lock_branch && protection.allow_fork_syncing ? moveRef : moveUnlessProtected;
  move(acting, repo, HEADS + name, merge.sha);
  const message = `Successfully fetched and ${isFastForward ? 'fast-forwarded' : 'merged'} from upstream ${source}.`;
  return { message, merge_type: isFastForward ? 'fast-forward' : 'merge', base_branch: source };
}

export const branchOperations: GitHubOperation[] = [
  operation({
    name: 'repos/list-branches',
    summary: 'List branches',
    route: `GET ${REPO}/branches`,
    tool: { name: 'list_branches', rename: PAGING_RENAME },
    input: () => repoInput({ protected: boolean().optional(), ...paging() }),
    handle(input, context) {
      const repo = readRepo(context, input);
      const isProtected = ({ name }: BranchTip): boolean => !!context.db.branch_protections.get(repo.full_name, name);
      const branches = branchesOf(context.db, repo).filter(
        (branch) => input.protected === undefined || isProtected(branch) === input.protected,
      );
      return paged(context, input, branches, (branch) => presentShortBranch(context, branch));
    },
  }),
  operation({
    name: 'repos/get-branch',
    summary: 'Get a branch',
    route: `GET ${REPO}/branches/{branch+}`,
    input: () => repoInput({ branch: z.string() }),
    handle(input, context) {
      const repo = readRepo(context, input);
      // A name may hold slashes, so this route also catches the endpoints under it that the clone lacks.
      if (input.branch.includes('/protection/') && !tipOf(context.db, repo, input.branch)) {
        throw new Gap(`the endpoint GET ${context.request.path}`);
      }
      const former = context.db.former_branches.get(repo.full_name, input.branch);
      if (former && !tipOf(context.db, repo, input.branch)) {
        return redirect(branchUrl(context, repo.full_name, former.new_name), 301);
      }
      return presentBranch(context, requireBranch(context.db, repo, input.branch));
    },
  }),
  operation({
    name: 'repos/list-branches-for-head-commit',
    summary: 'List the branches whose latest commit is this one',
    route: `GET ${REPO}/commits/{commit_sha}/branches-where-head`,
    tool: 'minor',
    input: () => repoInput({ commit_sha: z.string() }),
    handle(input, context) {
      const repo = requireNotEmpty(context.db, readRepo(context, input));
      const { sha } = requireCommit(context.db, repo, input.commit_sha);
      const branches = branchesOf(context.db, repo).filter((branch) => branch.sha === sha);
      return branches.map((branch): Schemas['branch-short'] => presentShortBranch(context, branch));
    },
  }),
  operation({
    name: 'repos/rename-branch',
    summary: 'Rename a branch',
    route: `POST ${REPO}/branches/{branch+}/rename`,
    input: () => repoInput({ branch: z.string(), new_name: z.string() }),
    handle(input, context) {
      const branch = requireBranch(context.db, writeRepo(context, input), input.branch);
      return created(presentBranch(context, renameBranch(context, branch, input.new_name)));
    },
  }),
  operation({
    name: 'repos/merge',
    summary: 'Merge a branch or commit into a branch, with no pull request',
    route: `POST ${REPO}/merges`,
    input: () => repoInput({ base: z.string(), head: z.string(), commit_message: z.string().optional() }),
    handle(input, context) {
      const repo = writeRepo(context, input);
      const [base, head] = [
        findTip(context.db, repo, branchName(input.base)),
        findCommit(context.db, repo, input.head),
      ];
      if (!base || !head) throw notFound(`${base ? 'Head' : 'Base'} does not exist`);
      const message = input.commit_message || `Merge ${input.head} into ${base.name}`;
      const merge = commitMerge(context, repo, base.sha, head.sha, message);
      if (merge === 'up-to-date') return undefined;
      if (typeof merge === 'string') throw refusal(409, 'Merge conflict');
      moveUnlessProtected(context, repo, HEADS + base.name, merge.sha, { status: 409 });
      return created(presentCommit(context, repo, merge));
    },
  }),
  operation({
    name: 'repos/merge-upstream',
    summary: "Bring a fork's branch up to date with the upstream repository",
    route: `POST ${REPO}/merge-upstream`,
    input: () => repoInput({ branch: z.string() }),
    handle: (input, context) => syncFork(context, requireBranch(context.db, writeRepo(context, input), input.branch)),
  }),
];
