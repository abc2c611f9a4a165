import { callerOf } from '../accounts/accounts.js';
import { presentUser } from '../accounts/present.js';
import { validationFailed } from '../api/errors.js';
import { nameIn, reference } from '../api/fields.js';
import { nodeId, repoUrl, type Schemas, WEB } from '../api/wire.js';
import type { Acting, Db } from '../context.js';
import { emit } from '../hooks/emit.js';
import { changesOf } from '../issues/announce.js';
import { milestoneKey } from '../issues/collections.js';
import { saveThread, type Thread, threadsOf } from '../issues/threads.js';
import type { Repo } from '../repos/collections.js';
import type { Milestone } from './collection.js';

export interface MilestoneDraft {
  title: string;
  state?: Milestone['state'];
  description?: string | null;
  due_on?: string | null;
}

export function findMilestone(db: Db, repo: string, number: number): Milestone | undefined {
  return db.milestones.by('number', reference(repo, number)).first();
}

export function findMilestoneTitled(db: Db, repo: string, title: string): Milestone | undefined {
  return db.milestones.by('title', nameIn(repo, title.trim())).first();
}

export function milestoneSequence(repo: Repo): string {
  return `milestone of ${repo.id}`;
}

export function createMilestone(
  acting: Acting,
  repo: Repo,
  draft: MilestoneDraft & Partial<Pick<Milestone, 'id' | 'number'>>,
): Milestone {
  const { db, ids, clock } = acting;
  checkTitle(db, repo.full_name, draft.title);
  const now = clock.iso();
  const milestone = db.milestones.insert({
    id: draft.id ?? ids.next('milestone', 6_000_001),
    repo: repo.full_name,
    number: draft.number ?? ids.next(milestoneSequence(repo)),
    title: draft.title.trim(),
    description: draft.description ?? '',
    state: draft.state ?? 'open',
    creator: callerOf(acting),
    due_on: draft.due_on ?? null,
    created_at: now,
    updated_at: now,
    closed_at: draft.state === 'closed' ? now : null,
  });
  announceMilestone(acting, milestone, 'created');
  return milestone;
}

export function updateMilestone(acting: Acting, milestone: Milestone, given: Partial<MilestoneDraft>): Milestone {
  const { db, clock } = acting;
  const { state = milestone.state, title = milestone.title, description } = given;
  checkTitle(db, milestone.repo, title, milestone);
  const closedAt = state === 'closed' ? (milestone.closed_at ?? clock.iso()) : null;
  const updated = db.milestones.update(milestone, {
    title: title.trim(),
    description: description === null ? '' : description,
    due_on: given.due_on,
    state,
    closed_at: closedAt,
    updated_at: clock.iso(),
  });
  if (updated.title !== milestone.title) retitleOnThreads(db, milestone, updated.title);
  const changes = changesOf(milestone, updated, ['title', 'description', 'due_on']);
  if (Object.keys(changes).length > 0) announceMilestone(acting, updated, 'edited', { changes });
  if (state !== milestone.state) announceMilestone(acting, updated, state === 'closed' ? 'closed' : 'opened');
  return updated;
}

export function deleteMilestone(acting: Acting, milestone: Milestone): void {
  announceMilestone(acting, milestone, 'deleted');
  retitleOnThreads(acting.db, milestone, null);
  acting.db.milestones.delete(milestone);
}

export function threadsIn(db: Db, milestone: Milestone): Thread[] {
  return threadsOf(db, milestone.repo).filter((thread) => thread.milestone === milestone.title);
}

function retitleOnThreads(db: Db, milestone: Milestone, title: string | null): void {
  for (const thread of threadsIn(db, milestone)) saveThread(db, thread, { milestone: title });
}

function checkTitle(db: Db, repo: string, title: string, own?: Milestone): void {
  const error = { resource: 'Milestone', field: 'title' };
  if (title.trim() === '') throw validationFailed({ ...error, code: 'missing_field' });
  const namesake = findMilestoneTitled(db, repo, title);
  if (namesake && namesake.id !== own?.id) throw validationFailed({ ...error, code: 'already_exists' });
}

function announceMilestone(acting: Acting, milestone: Milestone, action: string, more?: object): void {
  emit(acting, milestone.repo, 'milestone', () => ({
    action,
    milestone: presentMilestone(acting, milestone),
    ...more,
  }));
}

/** Pull requests count too. */
export function progressOf(db: Db, repo: string, title: string): { open_issues: number; closed_issues: number } {
  const countOf = (state: 'open' | 'closed'): number => {
    const key = milestoneKey(repo, title, state);
    return db.issues.by('milestone', key).length + db.pulls.by('milestone', key).length;
  };
  return { open_issues: countOf('open'), closed_issues: countOf('closed') };
}

export function presentMilestone(acting: Acting, milestone: Milestone): Schemas['milestone'] {
  const { repo, creator, description, ...stored } = milestone;
  const url = `${repoUrl(acting, repo)}/milestones/${milestone.number}`;
  return {
    url,
    html_url: `${WEB}/${repo}/milestone/${milestone.number}`,
    labels_url: `${url}/labels`,
    node_id: nodeId('Milestone', milestone.id),
    ...stored,
    description: description || null,
    creator: presentUser(acting, creator),
    ...progressOf(acting.db, repo, milestone.title),
  };
}

export function presentMilestoneTitled(
  acting: Acting,
  repo: string,
  title: string | null,
): Schemas['milestone'] | null {
  const milestone = title === null ? undefined : findMilestoneTitled(acting.db, repo, title);
  return milestone ? presentMilestone(acting, milestone) : null;
}
