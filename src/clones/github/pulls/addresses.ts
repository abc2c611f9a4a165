import * as z from 'zod';
import type { ToolDeclaration } from '../../../world/define-clone.js';
import { integer } from '../../../world/parameters.js';
import { callerOf } from '../accounts/accounts.js';
import { found } from '../api/errors.js';
import { reference } from '../api/fields.js';
import { type RepoAddress, repoInput, type Shape } from '../api/inputs.js';
import { PAGING_RENAME } from '../api/paging.js';
import { requireUnlocked } from '../comments/comments.js';
import type { Acting, Db } from '../context.js';
import { readRepo, requireRole, requireUnarchived } from '../repos/access.js';
import type { Repo, Role } from '../repos/collections.js';
import type { Placement } from './anchors.js';
import type { Pull } from './collection.js';

export const PULL = '/repos/{owner}/{repo}/pulls/{pull_number}';

export interface PullAddress extends RepoAddress {
  pull_number: number;
}

export function pullInput<More extends z.ZodRawShape>(more: More): z.ZodObject<Shape<PullAddress> & More> {
  return repoInput({ pull_number: integer(), ...more });
}

/** A tool of GitHub's MCP server, which spells its arguments in camel case. */
export function pullTool(name: string, method?: string, rename?: Record<string, string>): ToolDeclaration {
  return {
    name,
    rename: { pullNumber: 'pull_number', ...PAGING_RENAME, ...rename },
    select: method ? { method } : undefined,
  };
}

export function findPull(db: Db, repo: string, number: number): Pull | undefined {
  return db.pulls.by('number', reference(repo, number)).first();
}

export function readPull(acting: Acting, address: PullAddress): { repo: Repo; pull: Pull } {
  const repo = readRepo(acting, address);
  return { repo, pull: found(findPull(acting.db, repo.full_name, address.pull_number)) };
}

/** The pull request at an address, for a change that needs a role. */
export function writePull(acting: Acting, address: PullAddress, needed: Role): { repo: Repo; pull: Pull } {
  callerOf(acting);
  const opened = readPull(acting, address);
  requireRole(acting, opened.repo, needed);
  requireUnarchived(opened.repo);
  return opened;
}

/** Anyone who can read a pull request can review it. */
export function pullToReview(acting: Acting, address: PullAddress): Pull {
  const { pull } = writePull(acting, address, 'read');
  requireUnlocked(acting, pull);
  return pull;
}

/** Where in a file's diff a comment goes. */
export function placementFields(): Shape<Omit<Placement, 'path' | 'subject_type'>> {
  const [number, side] = [integer().nullish(), z.enum(['LEFT', 'RIGHT']).nullish()];
  return { line: number, side, start_line: number, start_side: side, position: number };
}
