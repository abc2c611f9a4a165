import { validationFailed } from '../api/errors.js';
import type { Acting, Db } from '../context.js';
import { emit } from '../hooks/emit.js';
import { repoOf } from '../repos/access.js';
import type { Issue } from './collections.js';
import { presentIssue } from './present.js';
import { recordEvent } from './threads.js';

const MOST_SUB_ISSUES = 100;
const MOST_LEVELS = 8;

export function parentOf(db: Db, issue: Issue): Issue | undefined {
  return issue.parent_issue_id === null ? undefined : db.issues.get(issue.parent_issue_id);
}

export function subIssuesOf(db: Db, issue: Issue): Issue[] {
  return issue.sub_issues.flatMap((id) => db.issues.get(id) ?? []);
}

function lineageOf(db: Db, issue: Issue | undefined): Issue[] {
  return issue ? [issue, ...lineageOf(db, parentOf(db, issue))] : [];
}

function levelsIn(db: Db, issue: Issue): number {
  return 1 + Math.max(0, ...subIssuesOf(db, issue).map((child) => levelsIn(db, child)));
}

function problemWith(db: Db, parent: Issue, child: Issue, replaceParent: boolean): string | undefined {
  const lineage = lineageOf(db, parent);
  if (parent.sub_issues.includes(child.id)) return 'Issue may not contain duplicate sub-issues';
  if (parentOf(db, child) && !replaceParent) return 'Sub issue may only have one parent';
  if (lineage.some(({ id }) => id === child.id)) return 'Sub issue may not create a circular dependency';
  if (repoOf(db, parent).owner !== repoOf(db, child).owner) return 'Sub issue must have the same owner as the parent';
  if (parent.sub_issues.length >= MOST_SUB_ISSUES) return `Parent cannot have more than ${MOST_SUB_ISSUES} sub-issues`;
  if (lineage.length + levelsIn(db, child) > MOST_LEVELS)
    return `Sub-issues cannot be nested over ${MOST_LEVELS} levels`;
  return undefined;
}

/** Gives the parent as it then is. */
export function addSubIssue(acting: Acting, parent: Issue, child: Issue, replaceParent = false): Issue {
  const message = problemWith(acting.db, parent, child, replaceParent);
  if (message) throw validationFailed({ resource: 'Issue', code: 'custom', field: 'sub_issue_id', message });
  const former = parentOf(acting.db, child);
  if (former) removeSubIssue(acting, former, child);
  return link(acting, parent, child, 'added', [...parent.sub_issues, child.id]);
}

export function removeSubIssue(acting: Acting, parent: Issue, child: Issue): Issue {
  const remaining = parent.sub_issues.filter((id) => id !== child.id);
  return link(acting, parent, child, 'removed', remaining);
}

function link(acting: Acting, parent: Issue, child: Issue, change: 'added' | 'removed', subIssues: number[]): Issue {
  const { issues } = acting.db;
  const subIssue = issues.update(child, { parent_issue_id: change === 'added' ? parent.id : null });
  const parentIssue = issues.update(parent, { sub_issues: subIssues });
  recordEvent(acting, parent, `sub_issue_${change}`);
  recordEvent(acting, child, `parent_issue_${change}`);
  emit(acting, parent.repo, 'sub_issues', () => ({
    action: `sub_issue_${change}`,
    parent_issue_id: parent.id,
    parent_issue: presentIssue(acting, parentIssue),
    sub_issue_id: child.id,
    sub_issue: presentIssue(acting, subIssue),
  }));
  return parentIssue;
}
