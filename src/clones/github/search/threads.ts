import type { Rank } from '../../../world/store/bucket.js';
import { sortedBy } from '../api/paging.js';
import { commentsOn } from '../comments/comments.js';
import type { Acting, Db } from '../context.js';
import { THREAD_RANKS } from '../issues/collections.js';
import { involves, mentions } from '../issues/mentions.js';
import { isPull, type Thread, threadsOf } from '../issues/threads.js';
import { onThread, reactionsTo } from '../reactions/reactions.js';
import { can, findRepo, repoOf } from '../repos/access.js';
import { compile, counted, dated, named, oneOf, type Qualifiers, type Test, trueOrFalse, wordsOf } from './matching.js';
import { pullQualifiers } from './pull-qualifiers.js';
import { parseQuery, wantedIn } from './query.js';
import { inOrder, loginIn, type Ordering, placesOf, requireSomeScope } from './results.js';

const PLACES = ['title', 'body', 'comments'] as const;
const ALTERNATIVES = [['repo', 'org', 'user', 'owner'], ['author'], ['involves']];

const isIssue: Test<Thread> = (thread) => !isPull(thread);
const KINDS = { issue: isIssue, pr: isPull, 'pull-request': isPull };
const STATES: Record<string, Test<Thread>> = {
  open: (thread) => thread.state === 'open',
  closed: (thread) => thread.state === 'closed',
  merged: (thread) => isPull(thread) && thread.merged,
  draft: (thread) => isPull(thread) && thread.draft,
};
const HAS: Record<string, Test<Thread>> = {
  label: (thread) => thread.labels.length > 0,
  assignee: (thread) => thread.assignees.length > 0,
  milestone: (thread) => thread.milestone !== null,
  type: (thread) => !isPull(thread) && thread.type !== null,
  'parent-issue': (thread) => !isPull(thread) && thread.parent_issue_id !== null,
  'sub-issue': (thread) => !isPull(thread) && thread.sub_issues.length > 0,
  // The clone has no projects, so nothing is in one.
  project: () => false,
};

function reactionCount(db: Db, content?: string): (thread: Thread) => number {
  return (thread) =>
    reactionsTo(db, onThread(thread)).filter((reaction) => reaction.content === (content ?? reaction.content)).length;
}

function interactionCount(db: Db): (thread: Thread) => number {
  return (thread) => thread.comments + reactionCount(db)(thread);
}

function qualifiersFor(acting: Acting): Qualifiers<Thread> {
  const { db } = acting;
  const person =
    (test: (thread: Thread, login: string) => unknown) =>
    (value: string): Test<Thread> => {
      const login = loginIn(acting, value);
      return (thread) => test(thread, login);
    };
  const owner = person((thread, login) => thread.repo.startsWith(`${login}/`));
  return {
    repo(value) {
      const name = findRepo(db, value)?.full_name;
      return (thread) => thread.repo === name;
    },
    org: owner,
    user: owner,
    owner,
    is: oneOf({
      ...KINDS,
      ...STATES,
      unmerged: (thread) => isPull(thread) && !thread.merged,
      locked: (thread) => thread.locked,
      unlocked: (thread) => !thread.locked,
      public: (thread) => !repoOf(db, thread).private,
      private: (thread) => repoOf(db, thread).private,
    }),
    type: (value) => oneOf(KINDS)(value) ?? named<Thread>((thread) => (isPull(thread) ? [] : [thread.type]))(value),
    state: oneOf(STATES),
    reason: (value) => named<Thread>((thread) => [thread.state_reason])(value.replace(/[ -]/, '_')),
    has: oneOf(HAS),
    no(value) {
      const has = oneOf(HAS)(value);
      return has && ((thread) => !has(thread));
    },
    label: named((thread) => thread.labels),
    milestone: named((thread) => [thread.milestone]),
    author: person((thread, login) => thread.user === login),
    assignee: (value) =>
      value === '*' ? HAS.assignee : person((thread, login) => thread.assignees.includes(login))(value),
    commenter: person((thread, login) => commentsOn(db, thread).some(({ user }) => user === login)),
    mentions: person((thread, login) => mentions(db, thread, login)),
    team: (name) => (thread) => mentions(db, thread, name),
    involves: person((thread, login) => involves(db, thread, login)),
    comments: counted((thread) => thread.comments),
    reactions: counted(reactionCount(db)),
    interactions: counted(interactionCount(db)),
    created: dated((thread) => thread.created_at),
    updated: dated((thread) => thread.updated_at),
    closed: dated((thread) => thread.closed_at),
    merged: dated((thread) => (isPull(thread) ? thread.merged_at : null)),
    draft: oneOf({
      true: (thread) => isPull(thread) && thread.draft,
      false: (thread) => isPull(thread) && !thread.draft,
    }),
    archived: trueOrFalse((thread) => repoOf(db, thread).archived),
    language: named((thread) => [repoOf(db, thread).language]),
  };
}

function ranksFor(db: Db): Record<string, (thread: Thread) => Rank> {
  return {
    ...THREAD_RANKS,
    comments: (thread) => thread.comments,
    interactions: interactionCount(db),
    reactions: reactionCount(db),
    'reactions-+1': reactionCount(db, '+1'),
    'reactions--1': reactionCount(db, '-1'),
    'reactions-smile': reactionCount(db, 'laugh'),
    'reactions-thinking_face': reactionCount(db, 'confused'),
    'reactions-heart': reactionCount(db, 'heart'),
    'reactions-tada': reactionCount(db, 'hooray'),
  };
}

/** Records never change, so the words of each are worked out once for all searches and worlds. */
const knownWords = { title: new WeakMap<object, string>(), body: new WeakMap<object, string>() };

function wordsIn<Field extends 'title' | 'body'>(row: Record<Field, string>, field: Field): string {
  const words = knownWords[field].get(row) ?? wordsOf(row[field]);
  knownWords[field].set(row, words);
  return words;
}

function hasText(db: Db, places: readonly (typeof PLACES)[number][], text: string): Test<Thread> {
  const wanted = wordsOf(text);
  if (wanted.trim() === '') return () => true;
  const number = Number(/^#?(\d+)$/.exec(text)?.[1]);
  return (thread) =>
    (places === PLACES && thread.number === number) ||
    places.some((place) =>
      place === 'comments'
        ? thread.comments > 0 && commentsOn(db, thread).some((comment) => wordsIn(comment, 'body').includes(wanted))
        : wordsIn(thread, place).includes(wanted),
    );
}

/** The issues and pull requests that a query finds. By default the best are those with its words in the title. */
export function searchThreads(acting: Acting, q: string, options: Ordering & { isAdvanced?: boolean } = {}): Thread[] {
  const { db } = acting;
  const query = parseQuery(q, options.isAdvanced);
  requireSomeScope(acting, query);
  const places = placesOf(query, PLACES);
  const test = compile(query, {
    qualifiers: { ...qualifiersFor(acting), ...pullQualifiers(acting) },
    text: (text) => hasText(db, places, text),
    alternatives: options.isAdvanced ? [] : ALTERNATIVES,
  });
  const matches = db.repos
    .all()
    .filter((repo) => can(acting, repo, 'read'))
    .flatMap((repo) =>
      threadsOf(db, repo.full_name).filter((thread) => (repo.has_issues || isPull(thread)) && test(thread)),
    );
  const inTitle = wantedIn(query).flatMap((part) => (part.kind === 'text' ? hasText(db, ['title'], part.text) : []));
  const oldestFirst = sortedBy<Thread>(matches, THREAD_RANKS.created, 'asc');
  const bestFirst = sortedBy(oldestFirst, (thread) => inTitle.filter((has) => has(thread)).length, 'desc');
  return inOrder(bestFirst, query, options, ranksFor(db));
}
