import { resolve } from 'node:path';
import type { ModelCallMode } from '../model/model-calls.js';
import { readFaults } from './faults.js';
import { ANNOTATION, type Keys, type Values } from './keys.js';
import { readSeedChoices } from './seed-choices.js';
import {
  canonicalName,
  choice,
  isNone,
  readBoolean,
  readDuration,
  readEgress,
  readHosts,
  readList,
  readPercent,
  readRate,
  readTime,
  readUrl,
  readWords,
  wholeNumber,
} from './values.js';

const MOST_TRIALS = 100_000;
const HIGHEST_RATE_LIMIT = 1_000_000;

/** What flags, a scenario's Config and the project's config can all say. */
export const SETTING_KEYS = {
  clones: { read: readCloneNames, otherNames: ['twins', 'clone', 'twin'] },
  stubs: { read: readStubPaths, otherNames: ['stub'] },
  seed: { read: readSeedChoices, otherNames: ['seeds'] },
  runs: { read: wholeNumber(1, MOST_TRIALS) },
  timeout: { read: readDuration },
  passThreshold: { read: readPercent },
  passRate: { read: readRate },
  sideEffects: { read: choice<'none' | 'allow'>({ none: 'none', allow: 'allow' }) },
  tags: { read: readList, otherNames: ['tag'] },
  clock: { read: readTime },
  faults: { read: readFaults, otherNames: ['fault'] },
  rateLimit: { read: wholeNumber(0, HIGHEST_RATE_LIMIT) },
  webhookHosts: { read: readHosts },
  egress: { read: readEgress },
  sandbox: { read: readBoolean },
  proxy: { read: readBoolean },
  modelCalls: {
    read: choice<ModelCallMode>({ auto: 'auto', live: 'live', record: 'record', replay: 'replay', off: 'off' }),
  },
  modelHosts: { read: readHosts },
  agentModel: { read: readWords },
  evaluatorModel: { read: readWords, otherNames: ['evaluator', 'model', 'judgeModel'] },
  judgeUrl: { read: readUrl },
  title: ANNOTATION,
  description: ANNOTATION,
  metadata: ANNOTATION,
  autoloop: ANNOTATION,
  $schema: ANNOTATION,
} satisfies Keys;

export type Settings = Values<typeof SETTING_KEYS>;

/** Flags beat the scenario, which beats config. */
export interface Layers {
  config: Settings;
  scenario: Settings;
  flags: Settings;
}

export function settle({ config, scenario, flags }: Layers): Settings {
  return { ...config, ...scenario, ...flags };
}

/** An empty list says nothing. Only `none` asks for a world with no clones. */
function readCloneNames(value: unknown): string[] | undefined {
  if (isNone(value)) return [];
  const names = readList(value).map(canonicalName);
  return names.length > 0 ? [...new Set(names)] : undefined;
}

function readStubPaths(value: unknown, folder: string): string[] {
  return isNone(value) ? [] : readList(value).map((path) => resolve(folder, path.replaceAll('\\', '/')));
}
