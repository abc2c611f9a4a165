import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJson } from '../../src/formats/json.js';
import { makeProject } from '../support/cli.js';
import { readFolder, scenario } from './support.js';

const SEED = 20_270_102;
const FENCE = '```';
const HEADINGS = {
  setup: ['Setup', 'Context', 'Initial State'],
  prompt: ['Prompt', 'Task', 'Instruction', 'Instructions', 'Request'],
  expected: ['Expected Behavior', 'Expected Behaviour', 'Behavior', 'Behaviour', 'Judge Notes', 'Evaluation Notes'],
  criteria: ['Success Criteria', 'Success', 'Criteria', 'Checks', 'Assertions'],
  config: ['Config'],
  seedState: ['Seed State'],
};
const CASES = [(text) => text, (text) => text.toUpperCase(), (text) => text.toLowerCase()];
const HEADING_FORMS = [
  (text) => `## ${text}`,
  (text) => `## ${text}:`,
  (text) => `## **${text}**`,
  (text) => `##  ${text} ##`,
  (text) => `##\u00a0${text}`,
  (text) => `##${text}`,
  (text) => `\n${text}\n---`,
];
const KEY_FORMS = [
  (key) => key,
  (key) => key.replace('-', '_').toUpperCase(),
  (key) => key.replace(/-(\w)/, (_, letter) => letter.toUpperCase()),
];
const LINE_FORMS = [
  (key, value) => `${key}: ${value}`,
  (key, value) => `- ${key}: \`${value}\``,
  (key, value) => `* **${key}:** “${value}”`,
  (key, value) => `1. \`${key}\` = ${value}`,
];

const spelling = fc.record({
  names: fc.record(
    Object.fromEntries(Object.entries(HEADINGS).map(([key, names]) => [key, fc.constantFrom(...names)])),
  ),
  order: fc.shuffledSubarray(Object.keys(HEADINGS), { minLength: 6 }),
  letterCase: fc.constantFrom(...CASES),
  heading: fc.constantFrom(...HEADING_FORMS),
  bullet: fc.constantFrom('- ', '* ', '+ ', '1. ', '2) ', '- [ ] ', '  - ', '-\t', ''),
  wrap: fc.constantFrom(' ', '\n  ', '\n'),
  clonesKey: fc.constantFrom('clones', 'twins'),
  key: fc.constantFrom(...KEY_FORMS),
  configLine: fc.constantFrom(...LINE_FORMS),
  configAs: fc.constantFrom('lines', 'fence', 'front matter'),
  gap: fc.constantFrom('\n', '\n\n', '\n\n\n', '\n\n---\n\n', '\n<!-- note -->\n'),
  lineEnd: fc.constantFrom('\n', '\r\n', '\r', '  \n'),
  start: fc.constantFrom('', '\ufeff', '\n\n'),
});

function write({
  names,
  order,
  letterCase,
  heading,
  bullet,
  wrap,
  clonesKey,
  key,
  configLine,
  configAs,
  gap,
  lineEnd,
  start,
}) {
  const settings = Object.entries({
    [clonesKey]: 'notebook, chat',
    seed: 'busy',
    'pass-threshold': 50,
    'side-effects': 'none',
  });
  const yaml = settings.map(([name, value]) => `${key(name)}: ${value}`).join('\n');
  const configs = {
    lines: settings.map(([name, value]) => configLine(key(name), letterCase(String(value)))).join('\n'),
    fence: `${FENCE}yaml\n${yaml}\n${FENCE}`,
    'front matter': '',
  };
  const bodies = {
    setup: 'One note.',
    prompt: 'Add a *second* note.\n\n- Be brief',
    expected: 'It adds one.',
    criteria: `${bullet}${letterCase('[D]')} Two =>${wrap}size(notebook.items) * 1 == 2\n${bullet}[P] It is${wrap}brief`,
    config: configs[configAs],
    seedState: `${FENCE}json\n{ "chat": { "items": [] } }\n${FENCE}`,
  };
  const sections = order.map((name) => `${heading(letterCase(names[name]))}\n${bodies[name]}`);
  const frontMatter = configAs === 'front matter' ? `---\n${yaml}\n---\n` : '';
  return `${start}${frontMatter}${['# Notes', ...sections].join(gap)}`.replaceAll('\n', lineEnd);
}

function readText(cwd, text) {
  writeFileSync(join(cwd, 's.md'), text);
  return readFolder(cwd, { needsAgent: true, agent: 'true' });
}

test('every spelling of a scenario gives the same plan, which survives JSON', async () => {
  const cwd = makeProject();
  const { plan: first } = await readText(cwd, write(fc.sample(spelling, { seed: SEED, numRuns: 1 })[0]));
  expect(first).toMatchObject({
    name: 'Notes',
    passThreshold: 50,
    world: { clones: [{ seed: 'busy' }, { overlays: [{ items: [] }] }] },
    checks: [{ expression: 'size(notebook.items) * 1 == 2' }, { name: 'It is brief' }, { kind: 'side-effects' }],
    judge: { task: 'Add a *second* note.\n\n- Be brief', setup: 'One note.', expectedBehavior: 'It adds one.' },
  });
  const property = fc.asyncProperty(spelling, async (choices) => {
    const { plan, error } = await readText(cwd, write(choices));
    expect(error).toBe('');
    expect({ ...plan, source: first.source }).toEqual(first);
    expect(JSON.parse(JSON.stringify(plan))).toStrictEqual(plan);
  });
  await fc.assert(property, { seed: SEED, numRuns: 300 });
});

const NOISE = [
  ...[
    '',
    '',
    'text',
    '  text',
    '    text',
    '\ttext',
    'Lead-in:',
    '- item',
    '  - item',
    '1. item',
    '- group:',
    '> quote',
  ],
  ...[
    '---',
    '===',
    '***',
    '### Sub',
    '## Notes',
    '## Checks',
    '<div>',
    '[a]: b',
    '| a |',
    '|---|',
    '<!-- c -->',
    '- [D] a => true',
  ],
];

test('whatever surrounds a tagged criterion, it is checked or the file is refused', async () => {
  const cwd = makeProject();
  const noise = fc.array(fc.constantFrom(...NOISE), { maxLength: 5 });
  const lead = fc.constantFrom(
    '',
    '- ',
    '  - ',
    '      - ',
    '> ',
    '3. ',
    '### ',
    '- - ',
    '- [x] ',
    '<!-- c --> ',
    '| ',
  );
  const property = fc.asyncProperty(noise, lead, noise, async (before, start, after) => {
    const criteria = ['- [P] First', ...before, `${start}[P] Needle`, ...after].join('\n');
    const { plan, error } = await readText(cwd, scenario({ criteria }));
    if (error === '') expect(plan.checks.filter(({ name }) => name.startsWith('Needle'))).toHaveLength(1);
  });
  await fc.assert(property, { seed: SEED, numRuns: 600 });
});

test('whatever a prompt holds, the lines after it keep their numbers', async () => {
  const cwd = makeProject();
  const fences = [
    `${FENCE}\n## Config\n${FENCE}`,
    `- a\n\n  ${FENCE}\n  b\n  ${FENCE}`,
    '~~~\n\n~~~',
    '<!--\n\n-->',
    '   ',
  ];
  const pieces = [...NOISE.filter((piece) => !/^## |\[D\]|===/.test(piece)), ...fences];
  const property = fc.asyncProperty(fc.array(fc.constantFrom(...pieces), { maxLength: 10 }), async (lines) => {
    const text = scenario({ prompt: ['Go.', ...lines].join('\n'), config: `${FENCE}\nruns: 0\n${FENCE}` });
    const line = text.split('\n').indexOf('runs: 0') + 1;
    expect((await readText(cwd, text)).error).toMatch(new RegExp(`^s\\.md:${line}: runs: [^\\n]*\\n[^\\n]*$`));
  });
  await fc.assert(property, { seed: SEED, numRuns: 600 });
});

test('the JSON reader agrees with JSON.parse', () => {
  const exact = (_, value) => (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER ? 0 : value);
  const property = fc.property(fc.jsonValue(), (value) => {
    const text = JSON.stringify(value, exact, 1);
    expect(parseJson(text, { file: 'a.json', firstLine: 1 }).value).toEqual(JSON.parse(text));
  });
  fc.assert(property, { seed: SEED, numRuns: 200 });
});
