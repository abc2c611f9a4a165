import { resolve } from 'node:path';
import { redactorFor } from '../engine/run-plans.js';
import { refuse } from '../formats/problems.js';
import { loadProject } from '../formats/project.js';
import { readPlans } from '../formats/read-plans.js';
import { draftSeedState } from '../formats/seed-draft/draft.js';
import { appendSection, refuseExistingSeedState, seedStateSection } from '../formats/seed-draft/section.js';
import { isFile } from '../formats/text-file.js';
import { noUsage } from '../model/evidence.js';
import type { Plan } from '../model/plan.js';
import { oneLine, usageLine } from '../reports/wording.js';
import { chooseModel, type ModelFlags } from '../system/models/choose-model.js';
import { ModelFailure } from '../system/models/model-failure.js';
import { EXIT_CODES } from './exit-codes.js';

export interface DraftFlags extends ModelFlags {
  config?: string;
  write?: boolean;
}

export async function draft(file: string, flags: DraftFlags): Promise<void> {
  const path = resolve(file);
  if (!isFile(path)) refuse('there is no such file', 'Name one Markdown scenario.', { file });
  const cwd = process.cwd();
  const project = await loadProject(cwd, flags.config);
  const [plan] = (await readPlans(project, { cwd, paths: [file], needsAgent: false })) as [Plan];
  if (!plan.judge.setup) refuse('there is no Setup to draft from', 'Describe the world under "## Setup".', { file });
  if (plan.world.clones.length === 0) refuse('there is no clone to seed', 'List some under "## Config".', { file });
  if (flags.write) refuseExistingSeedState(path, file);

  const variables = process.env;
  const connection = { choice: chooseModel(plan.judge, { flags, variables }), variables, usage: noUsage() };
  const redactor = redactorFor(project.root, { ...variables, API_KEY_FLAG: flags.apiKey });
  try {
    const state = await draftSeedState(plan, { connection, redactor, loadClone: project.registry.load });
    const section = seedStateSection(path, file, state);
    if (flags.write) appendSection(path, file, section);
    else process.stdout.write(section);
    const next = flags.write ? `It is now in ${file}: read it before you commit it.` : 'Read it before you add it.';
    console.error(`${connection.choice.label} drafted this with ${usageLine(connection.usage)}. ${next}`);
  } catch (error) {
    if (!(error instanceof ModelFailure)) throw error;
    const lines = redactor.text(`${error.message}\n${error.remedy}`).split('\n');
    console.error(`${file}: ${lines.map(oneLine).join('\n  ')}`);
    process.exitCode = EXIT_CODES.inconclusive;
  }
}
