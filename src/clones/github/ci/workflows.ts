import { hash } from 'node:crypto';
import { baseName } from '../../git/trees.js';
import type { Db } from '../context.js';
import type { Repo } from '../repos/collections.js';
import type { Workflow } from './collections.js';

const WORKFLOW_FILE = /^\.github\/workflows\/[^/]+\.ya?ml$/;
const NAME_LINE = /^name:[ \t]*(["']?)(.+?)\1[ \t]*(?:#.*)?\r?$/m;

export function isWorkflowPath(path: string): boolean {
  return WORKFLOW_FILE.test(path);
}

/** By its id, or by its file's name or path. */
export function findWorkflow(db: Db, repo: Repo, key: string | number): Workflow | undefined {
  return db.workflows
    .by('repo', repo.full_name)
    .find(({ id, path }) => [String(id), path, baseName(path)].includes(String(key)));
}

/** Stores a workflow. Its id comes from its path, so it is the same whether a file or a seed's entry came first. */
export function ensureWorkflow(db: Db, repo: Repo, path: string): Workflow {
  const known = findWorkflow(db, repo, path);
  if (known) return known;
  const id = Number.parseInt(hash('sha1', `${repo.id} ${path}`).slice(0, 7), 16) + 1;
  const times = { created_at: repo.pushed_at, updated_at: repo.pushed_at };
  return db.workflows.insert({ id, repo: repo.full_name, name: path, path, state: 'active', ...times });
}

/** Keeps the list of workflows in step with a file of the default branch. Null means that the file is gone. */
export function followWorkflowFile(db: Db, repo: Repo, path: string, content: string | null): void {
  if (!isWorkflowPath(path)) return;
  const workflow = ensureWorkflow(db, repo, path);
  const state = workflow.state === 'deleted' ? 'active' : workflow.state;
  const changes = content === null ? ({ state: 'deleted' } as const) : { state, name: NAME_LINE.exec(content)?.[2] };
  db.workflows.update(workflow, { ...changes, updated_at: repo.pushed_at });
}
