import { lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Command } from 'commander';
import { discoverHarness } from '../formats/harness.js';
import { refuse } from '../formats/problems.js';
import { CONFIG_FILE, loadProject } from '../formats/project.js';
import { isStub } from '../formats/select-agent.js';
import { FIRST_SCENARIO, STUB_HARNESS } from '../formats/starter-files.js';
import { pathFrom } from '../formats/text-file.js';
import { messageOf } from '../model/errors.js';
import { quoteForShell } from '../system/shell.js';

const HARNESS_FILE = 'harness.mjs';
const SCENARIOS = 'scenarios';

const EXAMPLE = `
It never overwrites a file, and keeps to the config and the harness that a project already has.

Example:
  proofloop init`;

export function define(command: Command): void {
  command.addHelpText('after', EXAMPLE).action(init);
}

async function init(): Promise<void> {
  const cwd = process.cwd();
  const { root, configFiles, config } = await loadProject(cwd);
  const ownHarness = discoverHarness(root);
  const needsHarness = !config.agent && !ownHarness;
  const harness = join(root, HARNESS_FILE);
  const scenario = join(root, SCENARIOS, 'first-run.md');

  for (const path of [...configFiles, ownHarness]) if (path) console.log(`Kept  ${pathFrom(cwd, path)}`);
  // A new proofloop.json would take over from the config that is there.
  if (configFiles.length === 0) {
    const starter = { agent: needsHarness ? `node ${HARNESS_FILE}` : undefined, scenarios: [SCENARIOS] };
    writeNew(join(root, CONFIG_FILE), `${JSON.stringify(starter, null, 2)}\n`, cwd);
  }
  if (needsHarness) writeNew(harness, STUB_HARNESS, cwd);
  writeNew(scenario, FIRST_SCENARIO, cwd);

  const named = quoteForShell(pathFrom(cwd, scenario));
  const steps = [`See what will be checked: proofloop check ${named}`];
  if (isStub(harness)) {
    steps.push(`Make ${pathFrom(cwd, harness)} call your agent, or set "agent" in the config to its own command.`);
  }
  steps.push(`Run it: proofloop run ${named}`);
  console.log(['', 'Next:', ...steps.map((step, index) => `  ${index + 1}. ${step}`)].join('\n'));
}

function writeNew(path: string, content: string, cwd: string): void {
  const file = pathFrom(cwd, path);
  try {
    mkdirSync(dirname(path), { recursive: true });
    const isThere = lstatSync(path, { throwIfNoEntry: false }) !== undefined;
    if (!isThere) writeFileSync(path, content, { flag: 'wx' });
    console.log(`${isThere ? 'Kept ' : 'Wrote'} ${file}`);
  } catch (error) {
    refuse(`this file cannot be written: ${messageOf(error)}`, 'Clear the way, and run init again.', { file });
  }
}
