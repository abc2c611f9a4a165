import { toUSVString } from 'node:util';
import { checkLength, found, validationFailed } from '../api/errors.js';
import { nameIn } from '../api/fields.js';
import { nodeId, repoUrl, type Schemas } from '../api/wire.js';
import type { Acting, Db } from '../context.js';
import { emit } from '../hooks/emit.js';
import { changesOf } from '../issues/announce.js';
import { saveThread, threadsOf } from '../issues/threads.js';
import type { Repo } from '../repos/collections.js';
import type { Label } from './collection.js';

const LONGEST_NAME = 50;
const LONGEST_DESCRIPTION = 100;
const DEFAULT_COLOR = 'ededed';

export interface LabelDraft {
  name: string;
  color?: string | null;
  description?: string | null;
}

export function findLabel(db: Db, repo: string, name: string): Label | undefined {
  return db.labels.by('name', nameIn(repo, name.trim())).first();
}

export function createLabel(
  acting: Acting,
  repo: Repo,
  draft: LabelDraft & Partial<Pick<Label, 'id' | 'default'>>,
): Label {
  const label = checked(acting.db, {
    id: draft.id ?? acting.ids.next('label', 4_000_001),
    repo: repo.full_name,
    name: draft.name.trim(),
    color: draft.color ?? DEFAULT_COLOR,
    description: draft.description ?? '',
    default: draft.default ?? false,
  });
  acting.db.labels.insert(label);
  emit(acting, label.repo, 'label', () => ({ action: 'created', label: presentLabel(acting, label) }));
  return label;
}

/** GitHub creates a label when an issue is given one that does not exist. */
export function ensureLabel(acting: Acting, repo: Repo, given: string | LabelDraft): Label {
  const draft = typeof given === 'string' ? { name: given } : given;
  return findLabel(acting.db, repo.full_name, draft.name) ?? createLabel(acting, repo, draft);
}

export function updateLabel(acting: Acting, label: Label, { name, color, description }: Partial<LabelDraft>): Label {
  const updated = checked(acting.db, {
    ...label,
    name: name?.trim() ?? label.name,
    color: color ?? label.color,
    description: description === undefined ? label.description : (description ?? ''),
  });
  acting.db.labels.put(updated);
  if (updated.name !== label.name) replaceOnThreads(acting.db, label, [updated.name]);
  emit(acting, label.repo, 'label', () => ({
    action: 'edited',
    label: presentLabel(acting, updated),
    changes: changesOf(label, updated, ['name', 'color', 'description']),
  }));
  return updated;
}

export function deleteLabel(acting: Acting, label: Label): void {
  replaceOnThreads(acting.db, label, []);
  acting.db.labels.delete(label);
  emit(acting, label.repo, 'label', () => ({ action: 'deleted', label: presentLabel(acting, label) }));
}

function replaceOnThreads(db: Db, label: Label, replacement: string[]): void {
  for (const thread of threadsOf(db, label.repo)) {
    if (!thread.labels.includes(label.name)) continue;
    saveThread(db, thread, { labels: thread.labels.flatMap((name) => (name === label.name ? replacement : name)) });
  }
}

function checked(db: Db, label: Label): Label {
  const resource = 'Label';
  if (label.name === '') throw validationFailed({ resource, code: 'missing_field', field: 'name' });
  checkLength(resource, 'name', label.name, LONGEST_NAME);
  checkLength(resource, 'description', label.description, LONGEST_DESCRIPTION);
  if (!/^[0-9a-f]{6}$/i.test(label.color)) throw validationFailed({ resource, code: 'invalid', field: 'color' });
  const namesake = findLabel(db, label.repo, label.name);
  if (namesake && namesake.id !== label.id) throw validationFailed({ resource, code: 'already_exists', field: 'name' });
  return label;
}

export function presentLabel(acting: Acting, label: Label): Schemas['label'] {
  return {
    id: label.id,
    node_id: nodeId('Label', label.id),
    url: `${repoUrl(acting, label.repo)}/labels/${encodeURIComponent(toUSVString(label.name))}`,
    name: label.name,
    color: label.color,
    default: label.default,
    description: label.description || null,
    archived_at: null,
    archived_by: null,
  };
}

export function presentLabelNamed(acting: Acting, repo: string, name: string): Schemas['label'] {
  return presentLabel(acting, found(findLabel(acting.db, repo, name)));
}
