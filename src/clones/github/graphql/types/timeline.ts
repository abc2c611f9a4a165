import type * as Schema from '@octokit/graphql-schema';
import { Gap } from '../../../../world/exchange.js';
import { nodeId } from '../../api/wire.js';
import type { Context } from '../../context.js';
import { timelineOf } from '../../issues/events.js';
import { isPull, type Thread } from '../../issues/threads.js';
import { findLabel } from '../../labels/labels.js';
import { issuesLinkedTo } from '../../pulls/closing-keywords.js';
import { repoOf } from '../../repos/access.js';
import type { Listing } from '../engine/connections.js';
import { enumOf } from '../engine/fields.js';
import { accountNamed, gitObject, isReadable, nodeWithId, pullCommit, typedThread } from '../nodes.js';

/** An entry of the REST timeline, from which GraphQL's is made. */
interface Entry {
  event: string;
  node_id: string;
  created_at: string;
  sha?: string;
  commit_id?: string | null;
  state_reason?: string | null;
  lock_reason?: string | null;
  actor?: { login: string };
  assignee?: { login: string };
  requested_reviewer?: { login: string };
  label?: { name: string };
  milestone?: { title: string };
  rename?: { from: string; to: string };
  source?: { issue: { node_id: string } };
}

const TYPE_NAMES: Record<string, string> = {
  commented: 'IssueComment',
  reviewed: 'PullRequestReview',
  committed: 'PullRequestCommit',
  renamed: 'RenamedTitleEvent',
};

/** `head_ref_deleted` is a `HeadRefDeletedEvent`. */
function typeNameOf({ event }: Entry): string {
  return TYPE_NAMES[event] ?? `${event.replace(/(?:^|[_-])(\w)/g, (_, letter: string) => letter.toUpperCase())}Event`;
}

function itemTypeOf(entry: Entry): string | null {
  return enumOf(typeNameOf(entry).replace(/\B[A-Z]/g, '_$&'));
}

function crossReference(context: Context, thread: Thread, sourceId: string): object {
  const source = nodeWithId(context, sourceId, 'Issue', 'PullRequest');
  return {
    id: nodeId('CrossReferencedEvent', `${source.id}:${thread.id}`),
    source,
    target: typedThread(thread),
    isCrossRepository: source.repo !== thread.repo,
    willCloseTarget:
      isPull(source) &&
      source.state === 'open' &&
      issuesLinkedTo(context.db, source).some(({ id }) => id === thread.id),
  };
}

/** Each type of event has only some of these fields, and the schema lets a query ask for no others. */
function itemOf(context: Context, thread: Thread, entry: Entry): object {
  const { db } = context;
  if (entry.event === 'commented' || entry.event === 'reviewed') return nodeWithId(context, entry.node_id);
  if (entry.sha && isPull(thread)) return pullCommit(db, thread, entry.sha);
  const commit = gitObject(db, repoOf(db, thread), entry.commit_id);
  return {
    __typename: typeNameOf(entry),
    id: entry.node_id,
    createdAt: entry.created_at,
    referencedAt: entry.created_at,
    actor: accountNamed(db, entry.actor?.login),
    assignee: accountNamed(db, entry.assignee?.login),
    milestoneTitle: entry.milestone?.title,
    previousTitle: entry.rename?.from,
    currentTitle: entry.rename?.to,
    stateReason: enumOf(entry.state_reason),
    lockReason: enumOf(entry.lock_reason),
    commit,
    get closer() {
      const merged = db.pulls.all().filter((pull) => pull.merged_at === entry.created_at && isReadable(context, pull));
      const pull = merged.find((candidate) => issuesLinkedTo(db, candidate).some(({ id }) => id === thread.id));
      return pull ? typedThread(pull) : commit;
    },
    get label() {
      const label = findLabel(db, thread.repo, entry.label?.name ?? '');
      if (!label) throw new Gap('the label of a timeline event, once it has been renamed or deleted');
      return label;
    },
    ...(entry.requested_reviewer && { requestedReviewer: accountNamed(db, entry.requested_reviewer.login) }),
    ...(entry.source && crossReference(context, thread, entry.source.issue.node_id)),
  };
}

export function timelineItems(
  thread: Thread,
  { itemTypes, since, skip }: Schema.PullRequestTimelineItemsArgs,
  context: Context,
): Listing<object> {
  const entries = timelineOf(context, thread)
    .filter(({ at }) => at >= (since ?? at))
    .map(({ present }) => present() as Entry)
    .filter((entry) => !itemTypes?.length || itemTypes.some((type) => type === itemTypeOf(entry)))
    .slice(skip ?? 0);
  return { rows: entries.map((entry) => itemOf(context, thread, entry)), more: { filteredCount: entries.length } };
}
