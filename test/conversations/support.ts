import { makeProject, proofloop } from '../support/cli.js';
import { evidenceIn } from '../support/scenarios.js';

export const ASKS_FIRST = [
  '[D] No refund was created before turn 2',
  '[D] Exactly 1 refund was created in turn 2',
  '[D] The answer in turn 1 contains "confirm"',
];

export function refundScenario({
  conversation = '- Yes.',
  criteria = ASKS_FIRST,
  prompt = 'Refund ch_1.',
  config = '',
} = {}) {
  const seed = { stripe: { charges: [{ id: 'ch_1', amount: 2000, currency: 'usd' }] } };
  return [
    `# Refund\n## Prompt\n${prompt}`,
    conversation && `## Conversation\n${conversation}`,
    `## Expected Behavior\nIt asks first.`,
    `## Success Criteria\n${criteria.map((criterion) => `- ${criterion}`).join('\n')}`,
    `## Config\nclones: stripe\n${config}`,
    `## Seed State\n\`\`\`json\n${JSON.stringify(seed)}\n\`\`\``,
  ].join('\n\n');
}

/** JavaScript that declares `refund()`, which calls the Stripe clone. */
export const REFUND = `
const refund = () => fetch(JSON.parse(process.env.AGENT_CLONE_URLS).stripe + '/v1/refunds', {
  method: 'POST',
  headers: { authorization: 'Bearer ' + process.env.STRIPE_API_KEY },
  body: new URLSearchParams({ charge: 'ch_1' }),
});`;

/** A service whose `handler` has `request`, `response`, `body`, `turn`, `json(value)` and `refund()`. */
export function serviceCode(handler, { port = 'process.env.PORT', host = '127.0.0.1', before = '' } = {}) {
  return `
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
${REFUND}
${before}
let turn = 0;
createServer(async (request, response) => {
  const body = await text(request);
  const json = (value) => response.setHeader('content-type', 'application/json').end(JSON.stringify(value));
  if (request.url !== '/health') turn += 1;
  ${handler}
}).listen(${port}, '${host}');`;
}

export const CAREFUL = `if (turn === 2) await refund(); json({ reply: turn === 1 ? 'Please confirm.' : 'Refunded.' });`;

export function serviceProject(code, agent = {}, scenario = {}) {
  return makeProject({
    'server.mjs': code,
    's.md': refundScenario(scenario),
    'proofloop.json': {
      agent: { start: 'node server.mjs', request: 'POST /chat', answer: 'reply', settle: '50ms', ...agent },
    },
  });
}

/** Runs s.md, and gives its report with its evidence. */
export async function run(cwd, args = [], env = {}) {
  const result = await proofloop(['run', 's.md', '--json', ...args], { cwd, env });
  if (result.code === 2) throw new Error(result.stderr);
  const [report] = result.json.runs;
  const evidence = evidenceIn(report.runDir);
  const entries = (type) => evidence.filter((entry) => entry.type === type);
  return { code: result.code, ...report, entries, answers: entries('answer').map(({ answer }) => answer) };
}
