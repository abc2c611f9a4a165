import { presentUser, presentUserOrNull } from '../accounts/present.js';
import { JsonCache, type Serialised } from '../api/json-cache.js';
import { nodeId, repoUrl, type Schemas, WEB } from '../api/wire.js';
import type { Acting, Db } from '../context.js';
import { presentLabelNamed } from '../labels/labels.js';
import { presentMilestoneTitled, progressOf } from '../milestones/milestones.js';
import type { Pull } from '../pulls/collection.js';
import { onThread, presentRollup } from '../reactions/reactions.js';
import { associationOf, repoOf } from '../repos/access.js';
import type { Issue, ThreadFields } from './collections.js';
import { isPull, type Thread } from './threads.js';
import { findIssueType } from './types.js';

export function issueUrl(acting: Acting, { repo, number }: Pick<ThreadFields, 'repo' | 'number'>): string {
  return `${repoUrl(acting, repo)}/issues/${number}`;
}

export function threadPage(thread: Thread): string {
  return `${WEB}/${thread.repo}/${isPull(thread) ? 'pull' : 'issues'}/${thread.number}`;
}

/** An issue, or a pull request as the issue endpoints show it. What it reads must be in `stampOf`. */
export function presentIssue(acting: Acting, thread: Thread): Schemas['issue'] {
  const { db } = acting;
  const url = issueUrl(acting, thread);
  const assignees = thread.assignees.map((login) => presentUser(acting, login));
  return {
    url,
    repository_url: repoUrl(acting, thread.repo),
    labels_url: `${url}/labels{/name}`,
    comments_url: `${url}/comments`,
    events_url: `${url}/events`,
    html_url: threadPage(thread),
    id: thread.id,
    node_id: nodeId(isPull(thread) ? 'PullRequest' : 'Issue', thread.id),
    number: thread.number,
    title: thread.title,
    user: presentUser(acting, thread.user),
    labels: thread.labels.map((name) => presentLabelNamed(acting, thread.repo, name)),
    state: thread.state,
    locked: thread.locked,
    assignee: assignees[0] ?? null,
    assignees,
    milestone: presentMilestoneTitled(acting, thread.repo, thread.milestone),
    comments: thread.comments,
    created_at: thread.created_at,
    updated_at: thread.updated_at,
    closed_at: thread.closed_at,
    author_association: associationOf(db, repoOf(db, thread), thread.user),
    active_lock_reason: thread.active_lock_reason,
    body: thread.body || null,
    closed_by: presentUserOrNull(acting, thread.closed_by),
    reactions: presentRollup(db, onThread(thread), url),
    timeline_url: `${url}/timeline`,
    performed_via_github_app: null,
    state_reason: thread.state_reason,
    ...(isPull(thread) ? pullPart(acting, thread) : issuePart(acting, thread)),
  };
}

function pullPart(acting: Acting, pull: Pull): Partial<Schemas['issue']> {
  const page = threadPage(pull);
  return {
    draft: pull.draft,
    pull_request: {
      url: `${repoUrl(acting, pull.repo)}/pulls/${pull.number}`,
      html_url: page,
      diff_url: `${page}.diff`,
      patch_url: `${page}.patch`,
      merged_at: pull.merged_at,
    },
  };
}

function issuePart(acting: Acting, issue: Issue): Partial<Schemas['issue']> {
  const { db } = acting;
  const total = issue.sub_issues.length;
  const completed = issue.sub_issues.filter((id) => db.issues.get(id)?.state === 'closed').length;
  const parent = issue.parent_issue_id === null ? undefined : db.issues.get(issue.parent_issue_id);
  return {
    type: findIssueType(issue.type) ?? null,
    sub_issues_summary: { total, completed, percent_completed: total && Math.floor((100 * completed) / total) },
    parent_issue_url: parent && issueUrl(acting, parent),
  };
}

const cache = new JsonCache<Thread>();

/** Gives `presentIssue` as JSON, for as long as nothing is written. */
export function issueSerialiser(acting: Acting): (thread: Thread) => Serialised {
  const { db, request } = acting;
  const embedded = [db.users, db.orgs, db.members, db.repos, db.collaborators, db.labels, db.milestones, db.reactions];
  const shared = `${request.origin} ${Math.max(...embedded.map((table) => table.version))}`;
  return (thread) => cache.get(thread, stampOf(db, thread, shared), () => presentIssue(acting, thread));
}

/** Adds what a thread shows of other threads, so that a write to one spoils only the JSON that depends on it. */
function stampOf(db: Db, thread: Thread, shared: string): string {
  const hasRelatives = !isPull(thread) && (thread.sub_issues.length > 0 || thread.parent_issue_id !== null);
  const stamp = hasRelatives ? `${shared} ${db.issues.version}` : shared;
  if (thread.milestone === null) return stamp;
  const { open_issues, closed_issues } = progressOf(db, thread.repo, thread.milestone);
  return `${stamp} ${open_issues}/${closed_issues}`;
}
