import { basename, dirname, extname } from 'node:path';
import type { Plan } from '../model/plan.js';
import { digestOf } from '../system/files.js';
import { pathFrom } from './text-file.js';

const LONGEST_STEM = 60;

/** The id comes from the path alone, so that a scenario keeps its folder of runs when it is edited. */
export function identifyFile(root: string, path: string, text: string): Pick<Plan, 'id' | 'source'> {
  const file = pathFrom(root, path).normalize();
  const name = basename(file, extname(file));
  // With one folder for each scenario, it is the folder's name that tells them apart.
  const stem = (name === 'scenario' ? basename(dirname(file)) : name)
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/[^\w-]+/g, '-')
    .slice(0, LONGEST_STEM)
    .replace(/^-+|-+$/g, '');
  return { id: `${stem || 'scenario'}-${shortHash(file)}`, source: { file, digest: digestOf(text) } };
}

export function identifyTask(task: string): string {
  return `task-${shortHash(task)}`;
}

function shortHash(text: string): string {
  return digestOf(text).replace('sha256:', '').slice(0, 6);
}
