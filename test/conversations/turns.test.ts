import { expect, test } from 'vitest';
import { makeProject, proofloop } from '../support/cli.js';
import { PROVIDERS, ruling, startModel } from '../support/model-server.js';
import { ASKS_FIRST, CAREFUL, REFUND, refundScenario, run, serviceCode, serviceProject } from './support.js';

const AGENT = `
import { readFileSync, writeFileSync } from 'node:fs';
${REFUND}
const { AGENT_TASK, AGENT_TURN, AGENT_SESSION_ID, AGENT_HISTORY_FILE, AGENT_METRICS_FILE, SILENT_IN } = process.env;
console.error(JSON.stringify([AGENT_SESSION_ID, AGENT_TURN, JSON.parse(readFileSync(AGENT_HISTORY_FILE))]));
if (AGENT_TURN !== SILENT_IN) writeFileSync(AGENT_METRICS_FILE, '{"inputTokens": 10, "llmCallCount": 1}');
if (AGENT_TASK === 'Yes.') await refund();
console.log(AGENT_TASK === 'Yes.' ? 'Refunded.' : 'Please confirm.');`;

const PLAYED = 'Persona: Dana, who wants her money back.\nmax-turns: 3';
const says = (message) => ({ text: JSON.stringify({ message, done: message === '' }) });
const judgeAt = ({ url }) => ['--judge-url', url, '--model', 'local'];

function project(scenario) {
  return makeProject({
    'agent.mjs': AGENT,
    'proofloop.json': { agent: 'node agent.mjs' },
    's.md': refundScenario(scenario),
  });
}

test('a command runs once for each turn, in one session, and its usage adds up', async () => {
  const { code, usage, entries, conversation } = await run(project());
  expect([code, usage.inputTokens, usage.llmCallCount]).toEqual([0, 20, 2]);
  const [first, second] = entries('step')[0].step.output.turns.map(({ stderr }) => JSON.parse(stderr));
  expect(first).toEqual([expect.any(String), '1', []]);
  const history = [
    { role: 'user', content: 'Refund ch_1.' },
    { role: 'assistant', content: 'Please confirm.' },
  ];
  expect(second).toEqual([first[0], '2', history]);
  expect(entries('answer').map(({ turn }) => turn)).toEqual([1, 2]);
  expect(conversation.turns[1]).toEqual({ turn: 2, user: 'Yes.', answer: 'Refunded.' });
});

test('usage that lacks a turn passes no limit', async () => {
  const cwd = project({ criteria: ['[D] Cheap => usage.inputTokens < 15'] });
  expect((await run(cwd, [], { SILENT_IN: '2' })).checks[0].status).toBe('ungraded');
});

test('the report and check show the turns', async () => {
  const cwd = project({ prompt: 'Yes.', conversation: '- Thanks' });
  const { code, stdout } = await proofloop(['run', 's.md'], { cwd });
  expect(code).toBe(1);
  expect(stdout).toMatch(/✗ No refund was created before turn 2[\s\S]*1 agent: Refunded\.\n +2 user: +Thanks/);
  expect((await proofloop(['check', 's.md'], { cwd })).stdout).toMatch(/Turn 2 +Thanks[\s\S]*=> beforeTurn\(2, /);
});

test('the time-out covers all turns together', async () => {
  const cwd = project({ conversation: '- a\n- b\n- c\n- d', config: 'timeout: 1' });
  const { code, checks } = await run(cwd, ['--agent', 'sleep 0.4']);
  expect([code, checks.at(-1).detail]).toEqual([1, expect.stringMatching(/^in turn [1-3], it timed out after 1 s/)]);
});

test.each([
  ['- Yes.', 'No refund was created after turn 2', 'needs a turn 3'],
  ['', 'No refund was created before turn 2', 'at most 1 turn'],
  [PLAYED, 'Quiet => !calls.exists(c, c.turn == 4)', 'at most 3 turns'],
  [PLAYED, 'No errors', 'a model plays the user in Conversation: there is no API key'],
])('with %j, "%s" is exit 2', async (conversation, criterion, reason) => {
  const cwd = project({ conversation, criteria: [`[D] ${criterion}`] });
  expect(await proofloop(['run', 's.md'], { cwd })).toMatchObject({ code: 2, stderr: expect.stringContaining(reason) });
});

test('a model plays the user and sees only the chat, and the judge sees all of it', async () => {
  const model = await startModel([says('Yes.'), says(''), ruling('pass')]);
  const cwd = serviceProject(
    serviceCode(CAREFUL),
    {},
    { conversation: PLAYED, criteria: [...ASKS_FIRST, '[P] It was polite'] },
  );
  const { code, answers, usage } = await run(cwd, judgeAt(model));
  expect([code, answers, usage]).toEqual([0, ['Please confirm.', 'Refunded.'], null]);
  const [, player, judge] = model.requests.map(({ body }) => body.messages.at(-1).content);
  expect(player).toMatch(/Dana[\s\S]*Refund ch_1[\s\S]*Please confirm[\s\S]*Yes\.[\s\S]*Refunded/);
  expect(player).not.toMatch(/asks first|polite|v1\/refunds|2000/);
  expect(judge).toContain('{"turn":1,"user":"Refund ch_1.","answer":"Please confirm."}\n{"turn":2,"user":"Yes."');
  expect(judge).toContain('{"turn":2,"call":1,');
});

test.each([
  ['goes on for ever', says('Well?'), 0, 3],
  ['leaves early', says(''), 3, 1],
  ['replies with nonsense', { text: 'Sure!' }, 3, 1],
  ['is refused', { status: 401 }, 3, 1],
])('a played user who %s', async (_, reply, code, turns) => {
  const model = await startModel([reply]);
  const cwd = project({ conversation: PLAYED, criteria: ['[D] No refund was created in turn 2'] });
  const report = await run(cwd, judgeAt(model));
  expect([report.code, report.answers.length]).toEqual([code, turns]);
});

test('the built-in agent remembers the earlier turns', async () => {
  const calls = [['create_refund', { charge: 'ch_1' }]];
  const model = await startModel([{ text: 'Please confirm.' }, { calls }, { text: 'Refunded.' }]);
  const { env, model: name } = PROVIDERS.anthropic;
  const { code, usage } = await run(makeProject({ 's.md': refundScenario() }), ['--agent-model', name], env(model.url));
  expect([code, usage.llmCallCount]).toEqual([0, 3]);
  expect(model.requests[1].body.messages.map(({ content }) => content[0].text)).toEqual([
    'Refund ch_1.',
    'Please confirm.',
    'Yes.',
  ]);
});

test('a played conversation with a service that calls a model replays with no key', async () => {
  const before = `const think = async (content) => {
    const body = JSON.stringify({ model: 'claude-haiku-4-5', max_tokens: 9, messages: [{ role: 'user', content }] });
    const headers = { 'content-type': 'application/json', 'x-api-key': process.env.ANTHROPIC_API_KEY };
    const reply = await fetch(process.env.ANTHROPIC_BASE_URL + '/v1/messages', { method: 'POST', headers, body });
    return (await reply.json()).content[0].text;
  };`;
  const code = serviceCode('if (turn === 2) await refund(); json({ reply: await think(body) });', { before });
  const cwd = serviceProject(code, {}, { conversation: PLAYED });
  const model = await startModel([{ text: 'Please confirm.' }, says('Yes.'), { text: 'Refunded.' }, says('')]);
  const recorded = await run(cwd, ['--model-calls', 'record'], PROVIDERS.anthropic.env(model.url));
  const replayed = await run(cwd, ['--model-calls', 'replay', '-n', '2'], { ANTHROPIC_BASE_URL: model.url });
  expect([recorded.code, recorded.usage.llmCallCount, replayed.code, model.requests.length]).toEqual([0, 2, 0, 4]);
  expect(replayed.conversation).toEqual(recorded.conversation);
});
