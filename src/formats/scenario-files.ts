import { readdirSync, realpathSync } from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { messageOf } from '../model/errors.js';
import { nearest } from '../model/nearest.js';
import type { PlanRequest } from './plan-request.js';
import { type Located, type Problems, refuse } from './problems.js';
import type { Project } from './project.js';
import type { ScenarioFile } from './reader.js';
import { pathFrom, statOf } from './text-file.js';

/** The files and folders to read: those named, else the config's, else the project's `scenarios` folder. */
export function scenarioPaths({ root, config }: Project, { paths, cwd }: PlanRequest): Located<string[]> {
  if (paths.some((path) => path.trim() === '')) refuse('one of the paths is empty', 'Name a file or a folder.');
  if (paths.length > 0) return { value: paths.map((path) => resolve(cwd, path)), at: {} };
  if (config.scenarios?.value.length) return config.scenarios;
  const usual = join(root, 'scenarios');
  if (statOf(usual)?.isDirectory()) return { value: [usual], at: {} };
  return refuse(
    'no scenario is named, and the project lists none',
    'Name a file or a folder, or set "scenarios" in proofloop.json. `proofloop init` writes a first one.',
  );
}

/** Lists each file once, in the order named, and a folder's files in sorted order. */
export async function findFiles(
  paths: Located<string[]>,
  { cwd, extensions, out }: { cwd: string; extensions: string[]; out: string | undefined },
  problems: Problems,
): Promise<ScenarioFile[]> {
  const files = new Map<string, ScenarioFile>();
  const walked = new Set<string>();

  function add(path: string, isNamed: boolean): void {
    // A broken link is kept, so that reading it reports it.
    const identity = statOf(path) ? realpathSync.native(path) : path;
    if (isNamed || !files.has(identity)) files.set(identity, { path, file: pathFrom(cwd, path), isNamed });
  }

  function walk(folder: string): void {
    const identity = realpathSync.native(folder);
    if (walked.has(identity)) return;
    walked.add(identity);
    for (const name of namesIn(folder, cwd)) {
      const path = join(folder, name);
      if (name.startsWith('.') || name === 'node_modules' || path === out) continue;
      if (statOf(path)?.isDirectory()) walk(path);
      else if (extensions.includes(extname(name).toLowerCase())) add(path, false);
    }
  }

  for (const path of paths.value) {
    await problems.attempt(paths.at, () => {
      const stats = statOf(path) ?? refuseMissing(path, cwd);
      if (stats.isDirectory()) walk(path);
      else add(path, true);
    });
  }
  return [...files.values()];
}

function namesIn(folder: string, cwd: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    const at = { file: pathFrom(cwd, folder) };
    return refuse(`this folder cannot be read: ${messageOf(error)}`, 'Check its permissions.', at);
  }
}

function refuseMissing(path: string, cwd: string): never {
  const cause = `there is no file or folder ${pathFrom(cwd, path)}`;
  if (path.includes('*')) refuse(cause, 'Patterns are not expanded here. Name the folder, which is searched in full.');
  const folder = dirname(path);
  const [close] = statOf(folder)?.isDirectory() ? nearest(basename(path), namesIn(folder, cwd)) : [];
  refuse(cause, close ? `Did you mean ${pathFrom(cwd, join(folder, close))}?` : 'Check the path.');
}
