import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { CloneRegistry } from '../../src/clones/registry.js';
import { loadProject } from '../../src/formats/project.js';
import { readScenarios } from '../../src/formats/read-plans.js';
import { formatProblem } from '../../src/model/errors.js';
import { defineClone, defineCollection } from '../../src/world/define-clone.js';
import { makeProject, ROOT } from '../support/cli.js';

function smallClone(name, seedNames, routes) {
  const schema = z.strictObject({ id: z.number(), text: z.string() });
  const seed = { description: 'One item', state: () => ({ items: [{ id: 1, text: 'seeded' }] }) };
  return defineClone({
    name,
    hosts: [`${name}.example.com`],
    credentials: {},
    collections: { items: defineCollection({ schema, key: ['id'], label: 'item {id}' }) },
    seeds: Object.fromEntries(seedNames.map((each) => [each, seed])),
    operations: routes.map((route) => ({ name: route, summary: route, route, input: () => z.object({}), handle() {} })),
  });
}

export const registry = new CloneRegistry([
  smallClone('notebook', ['busy', 'demo'], ['POST /books/{book}/notes', 'GET /books/{book}/files/{path+}']),
  smallClone('chat', ['demo', 'night-shift'], ['POST /api/chat.post']),
]);

/** A valid scenario, with any of its parts replaced. */
export function scenario({
  title = 'Title',
  prompt = 'Do the work.',
  criteria = '- [P] It went well',
  config = 'clones: notebook',
  more = '',
} = {}) {
  return `# ${title}\n\n## Prompt\n${prompt}\n\n## Success Criteria\n${criteria}\n\n## Config\n${config}\n\n${more}`;
}

/** Reads a folder with the two small clones above. `error` is what the command line would print. */
export async function readFolder(cwd, request = {}) {
  try {
    const project = { ...(await loadProject(cwd)), registry };
    const { scenarios, problems } = await readScenarios(project, {
      cwd,
      paths: ['s.md'],
      needsAgent: false,
      ...request,
    });
    const plans = scenarios.map(({ plan }) => plan);
    const [plan] = plans;
    return { cwd, plans, plan, params: plan?.proof.nodes.agent.params, error: problems.map(formatProblem).join('\n') };
  } catch (error) {
    if (error.name !== 'InputError') throw error;
    return { cwd, plans: [], error: error.message };
  }
}

/** `files` is the text of s.md, or a whole project. */
export function read(files, request = {}) {
  return readFolder(makeProject(typeof files === 'string' ? { 's.md': files } : files), request);
}

/** A project in which `import 'proofloop'` works, as it does after an install. */
export function installedProject(files) {
  const cwd = makeProject(files);
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/proofloop'), 'junction');
  return cwd;
}
