import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeProject, proofloop } from '../support/cli.js';
import { startModel } from '../support/model-server.js';
import { judgeFlags } from './project.js';

const SCENARIO = `# Leave a charge alone

## Setup
Stripe has one charge of $20.

## Prompt
Do nothing.

## Success Criteria
- [D] It is there => stripe.charges.exists(c, c.amount == 2000)`;

const reply = (state) => ({ text: JSON.stringify(state) });
const GOOD = reply({ stripe: { charges: [{ id: 'ch_1', amount: 2000, currency: 'usd' }] } });
const SECTION = `## Seed State

\`\`\`json
{
  "stripe": {
    "charges": [
      {"id":"ch_1","amount":2000,"currency":"usd"}
    ]
  }
}
\`\`\`
`;

async function drafting(script, text = SCENARIO) {
  const cwd = makeProject({ 'charge.md': text });
  const model = await startModel(script);
  return {
    cwd,
    requests: model.requests,
    draft: (...args) => proofloop(['seed', 'draft', 'charge.md', ...judgeFlags(model), ...args], { cwd }),
    read: () => readFileSync(join(cwd, 'charge.md'), 'utf8'),
  };
}

test('problems go back to the model, and the first draft that builds is printed', async () => {
  const misspelt = reply({ stripe: { charges: [{ amout: 2000, currency: 'usd' }] } });
  const { draft, requests, read } = await drafting([{ text: 'Sure!' }, reply({ strip: {} }), misspelt, GOOD]);
  expect(await draft()).toMatchObject({ code: 0, stdout: SECTION, stderr: expect.stringContaining('4 model calls') });
  expect(read()).toBe(SCENARIO);
  const said = requests.map(({ body }) => body.messages.at(-1).content);
  expect(said).toEqual([
    expect.stringMatching(/stripe\.charges: \{.*"amount"[\s\S]*one charge of \$20/),
    expect.stringContaining('not a JSON object'),
    expect.stringContaining('Did you mean "stripe"?'),
    expect.stringContaining('stripe.charges[0].amout: unknown key'),
  ]);
});

test('--write keeps line ends and the byte order mark, gives a scenario that runs, and will not write twice', async () => {
  const saved = `\ufeff${SCENARIO.replaceAll('\n', '\r\n')}`;
  const { cwd, draft, requests, read } = await drafting([GOOD], saved);
  expect((await draft('--write')).code).toBe(0);
  const written = saved + `\n\n${SECTION}`.replaceAll('\n', '\r\n');
  expect(read()).toBe(written);
  expect((await proofloop(['run', 'charge.md', '--agent', 'echo done'], { cwd })).code).toBe(0);
  expect(await draft('--write')).toMatchObject({ code: 2, stderr: expect.stringContaining('has Seed State already') });
  expect([read(), requests.length]).toEqual([written, 1]);
});

test('the section is as deep as the headings of the file', async () => {
  const { draft } = await drafting([GOOD], SCENARIO.replaceAll('## ', '### '));
  expect((await draft()).stdout).toBe(`#${SECTION}`);
});

test('a model that never gets it right is exit 3, and the file is untouched', async () => {
  const { draft, requests, read } = await drafting([reply({ stripe: {} })]);
  expect(await draft('--write')).toMatchObject({ code: 3, stderr: expect.stringContaining('this seeds nothing') });
  expect([read(), requests.length]).toEqual([SCENARIO, 4]);
});

test('with no key it is exit 2', async () => {
  const result = await proofloop(['seed', 'draft', 'charge.md'], { cwd: makeProject({ 'charge.md': SCENARIO }) });
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('GEMINI_API_KEY') });
});
