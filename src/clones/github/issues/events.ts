import { integer } from '../../../world/parameters.js';
import { findUser } from '../accounts/accounts.js';
import { presentUser } from '../accounts/present.js';
import { findTeam } from '../accounts/teams.js';
import { found, notFound } from '../api/errors.js';
import { reference } from '../api/fields.js';
import { issueInput, repoInput } from '../api/inputs.js';
import { PAGING_RENAME, paged, paging, sortedBy } from '../api/paging.js';
import { nodeId, repoUrl, type Schemas } from '../api/wire.js';
import { dateOf } from '../code/authors.js';
import { presentGitCommit } from '../code/present.js';
import { commentsOn, presentComment } from '../comments/comments.js';
import { type Acting, type GitHubOperation, operation } from '../context.js';
import { findLabel } from '../labels/labels.js';
import { presentTeam } from '../orgs/present.js';
import { commitsOf } from '../pulls/comparison.js';
import { presentReview } from '../pulls/present-reviews.js';
import { reviewsOf } from '../pulls/reviews.js';
import { can, readRepo, repoOf } from '../repos/access.js';
import { presentRepo } from '../repos/present.js';
import type { IssueEvent } from './collections.js';
import { presentIssue } from './present.js';
import { referencesIn } from './references.js';
import { isPull, readThread, type Thread, threadOf, threadsOf } from './threads.js';

function presentEvent(acting: Acting, event: IssueEvent): Schemas['issue-event'] {
  const base = repoUrl(acting, event.repo);
  return {
    id: event.id,
    node_id: nodeId('IssueEvent', event.id),
    url: `${base}/issues/events/${event.id}`,
    actor: presentUser(acting, event.actor),
    event: event.event,
    commit_id: event.commit_id,
    commit_url: event.commit_id && `${base}/commits/${event.commit_id}`,
    created_at: event.created_at,
    performed_via_github_app: null,
    ...detailsOf(acting, event),
  };
}

function detailsOf(acting: Acting, { event, repo, actor, subject, previous }: IssueEvent): object {
  const name = subject ?? '';
  switch (event) {
    case 'labeled':
    case 'unlabeled':
      return { label: { name, color: findLabel(acting.db, repo, name)?.color ?? null } };
    case 'assigned':
    case 'unassigned':
      return { assignee: presentUser(acting, name), assigner: presentUser(acting, actor) };
    case 'review_requested':
    case 'review_request_removed': {
      const team = findUser(acting.db, name) ? undefined : findTeam(acting.db, repoOf(acting.db, { repo }).owner, name);
      const asked = team
        ? { requested_team: presentTeam(acting, team) }
        : { requested_reviewer: presentUser(acting, name) };
      return { ...asked, review_requester: presentUser(acting, actor) };
    }
    case 'milestoned':
    case 'demilestoned':
      return { milestone: { title: name } };
    case 'renamed':
      return { rename: { from: previous, to: name } };
    case 'locked':
      return { lock_reason: subject };
    case 'closed':
    case 'reopened':
      return { state_reason: subject };
    default:
      return {};
  }
}

function presentWithIssue(acting: Acting, event: IssueEvent): Schemas['issue-event'] {
  return { ...presentEvent(acting, event), issue: presentIssue(acting, threadOf(acting.db, event)) };
}

export interface TimelineEntry {
  at: string;
  present(): object;
}

/** One entry for each other thread that points to this one, at the first text in it that does. */
function crossReferences(acting: Acting, thread: Thread): TimelineEntry[] {
  const { db } = acting;
  const wanted = reference(thread.repo, thread.number).toLowerCase();
  const visible = db.repos.all().filter((repo) => can(acting, repo, 'read'));
  return visible
    .flatMap((repo) => threadsOf(db, repo.full_name))
    .flatMap((source) => {
      const texts = source.comments === 0 ? [source] : [source, ...commentsOn(db, source)];
      const first = texts.find(
        ({ body }) => body.includes(String(thread.number)) && referencesIn(body, source.repo).includes(wanted),
      );
      if (!first || source.id === thread.id) return [];
      const present = (): Schemas['timeline-cross-referenced-event'] => ({
        event: 'cross-referenced',
        actor: presentUser(acting, first.user),
        created_at: first.created_at,
        updated_at: first.created_at,
        source: {
          type: 'issue',
          issue: { ...presentIssue(acting, source), repository: presentRepo(acting, repoOf(db, source)) },
        },
      });
      return [{ at: first.created_at, present }];
    });
}

function reviewsIn(acting: Acting, thread: Thread): TimelineEntry[] {
  return (isPull(thread) ? reviewsOf(acting.db, thread) : []).flatMap((review) => {
    const present = (): object => ({
      ...presentReview(acting, review),
      event: 'reviewed',
      state: review.state.toLowerCase(),
    });
    return review.submitted_at === null ? [] : { at: review.submitted_at, present };
  });
}

function commitsIn(acting: Acting, thread: Thread): TimelineEntry[] {
  return (isPull(thread) ? commitsOf(acting.db, thread) : []).map((commit) => ({
    at: dateOf(commit.committer),
    present: () => ({ ...presentGitCommit(acting, repoOf(acting.db, thread), commit), event: 'committed' }),
  }));
}

export function timelineOf(acting: Acting, thread: Thread): TimelineEntry[] {
  const { db } = acting;
  const comments = commentsOn(db, thread).map((comment) => ({
    at: comment.created_at,
    present: () => ({
      ...presentComment(acting, comment),
      event: 'commented',
      actor: presentUser(acting, comment.user),
    }),
  }));
  const events = db.issue_events
    .by('issue', reference(thread.repo, thread.number))
    .map((event) => ({ at: event.created_at, present: () => presentEvent(acting, event) }));
  return sortedBy<TimelineEntry>(
    [
      ...commitsIn(acting, thread),
      ...comments,
      ...events,
      ...reviewsIn(acting, thread),
      ...crossReferences(acting, thread),
    ],
    ({ at }) => at,
    'asc',
  );
}

export const eventOperations: GitHubOperation[] = [
  operation({
    name: 'issues/list-events',
    summary: "List an issue's events",
    route: 'GET /repos/{owner}/{repo}/issues/{issue_number}/events',
    tool: 'minor',
    input: () => issueInput(paging()),
    handle(input, context) {
      const { thread } = readThread(context, input);
      const events = context.db.issue_events.by('issue', reference(thread.repo, thread.number));
      return paged(context, input, events, (event) => presentEvent(context, event));
    },
  }),
  operation({
    name: 'issues/list-events-for-repo',
    summary: "List the events of a repository's issues, latest first",
    route: 'GET /repos/{owner}/{repo}/issues/events',
    tool: 'minor',
    input: () => repoInput(paging()),
    handle(input, context) {
      const events = context.db.issue_events.by('repo', readRepo(context, input).full_name).reversed();
      return paged(context, input, events, (event) => presentWithIssue(context, event));
    },
  }),
  operation({
    name: 'issues/get-event',
    summary: 'Get an issue event',
    route: 'GET /repos/{owner}/{repo}/issues/events/{event_id}',
    tool: 'minor',
    input: () => repoInput({ event_id: integer() }),
    handle(input, context) {
      const event = found(context.db.issue_events.get(input.event_id));
      if (event.repo !== readRepo(context, input).full_name) throw notFound();
      return presentWithIssue(context, event);
    },
  }),
  operation({
    name: 'issues/list-events-for-timeline',
    summary: "List an issue's comments, events and cross-references in order",
    route: 'GET /repos/{owner}/{repo}/issues/{issue_number}/timeline',
    tool: { name: 'get_issue_timeline', rename: PAGING_RENAME },
    input: () => issueInput(paging()),
    unsupported: ['exclude'],
    handle: (input, context) =>
      paged(context, input, timelineOf(context, readThread(context, input).thread), (entry) => entry.present()),
  }),
];
