import { compileCriterion } from '../../src/checks/compile.js';
import { gradeChecks } from '../../src/checks/grade.js';
import { addEntry, emptyEvidence } from '../../src/model/evidence.js';
import { keyOf } from '../../src/model/state.js';
import { CLONES, mail } from './fixture.js';

export function issueRow(number, fields = {}) {
  const plain = { repo: 'acme/app', title: `Task ${number}`, body: null, state: 'open', labels: [], assignees: [] };
  return { ...plain, number, author: 'sam', locked: false, milestone: null, points: null, updated_at: 0, ...fields };
}

const pullRow = (number, fields) => issueRow(number, { merged: false, draft: false, base: 'main', ...fields });
const channelRow = (name, fields) => ({ id: `C-${name}`, name, topic: '', archived: false, private: false, ...fields });

const ROWS = {
  forge: {
    repos: [{ full_name: 'acme/app' }, { full_name: 'acme/web' }],
    issues: [
      issueRow(1, { title: 'Login fails', labels: ['bug', 'stale'], author: 'dana' }),
      issueRow(2, { labels: ['stale'] }),
      issueRow(3, { labels: ['keep-open'], assignees: ['dana'], points: 3 }),
      issueRow(4, { state: 'closed', labels: ['keep-open'] }),
      issueRow(5, { repo: 'acme/web' }),
    ],
    pulls: [pullRow(10), pullRow(11, { draft: true })],
    comments: [{ id: 1, repo: 'acme/app', number: 3, body: 'Still needed' }],
  },
  chat: {
    users: [
      { id: 'U1', name: 'dana' },
      { id: 'U2', name: 'helper' },
    ],
    channels: [channelRow('general'), channelRow('alerts'), channelRow('board', { private: true })],
    messages: [{ ts: 1, channel: 'C-general', user: 'U1', text: 'Good morning', thread: null }],
  },
  pay: {
    charges: [
      { id: 'ch_1', amount: 2000, currency: 'usd', amount_refunded: 0 },
      { id: 'ch_2', amount: 150000, currency: 'usd', amount_refunded: 100 },
    ],
  },
};

export function seedOf(rows = ROWS) {
  const state = (clone, [name, { key, label, bookkeeping = [], role }]) => [
    name,
    { key, label, bookkeeping, derived: role === 'derived', rows: rows[clone.name]?.[name] ?? [] },
  ];
  const collections = (clone) => Object.entries(clone.collections).map((entry) => state(clone, entry));
  return Object.fromEntries([...CLONES, mail].map((clone) => [clone.name, Object.fromEntries(collections(clone))]));
}

export const SEED = seedOf();

/** Plays actions against a seed. Each action is one call. */
export function evidenceOf(actions, seed = SEED) {
  const evidence = emptyEvidence();
  const current = new Map();
  const rowsOf = (path) => {
    const [clone, collection] = path.split('.');
    const shape = seed[clone][collection];
    if (!current.has(path)) current.set(path, new Map(shape.rows.map((row) => [keyOf(shape, row), row])));
    return { clone, collection, shape, rows: current.get(path) };
  };
  for (const [position, action] of [actions].flat(2).entries()) {
    const call = position + 1;
    const write = (path, before, after) => {
      const { clone, collection, shape, rows } = rowsOf(path);
      if (after) rows.set(keyOf(shape, after), after);
      else rows.delete(keyOf(shape, before));
      evidence.writes.push({ call, turn: evidence.turns?.length ?? 1, clone, collection, before, after });
    };
    const find = (path, wanted) =>
      [...rowsOf(path).rows.values()].findLast((row) =>
        Object.keys(wanted).every((field) => row[field] === wanted[field]),
      );
    action({ call, evidence, write, find });
  }
  return evidence;
}

export function grade(lines, actions = [], { seed = SEED, clones = CLONES } = {}) {
  // Checks are stored and sent as JSON.
  const checks = JSON.parse(JSON.stringify([lines].flat().map((line) => compileCriterion(line, clones))));
  return gradeChecks(checks, evidenceOf(actions, seed), seed);
}

export const insert =
  (path, row) =>
  ({ write, call }) =>
    write(path, null, row(call));
export const update =
  (path, wanted, changes) =>
  ({ write, find }) => {
    const row = find(path, wanted);
    write(path, row, { ...row, ...changes });
  };
export const remove =
  (path, wanted) =>
  ({ write, find }) =>
    write(path, find(path, wanted), null);

export const edit = (number, changes) => update('forge.issues', { number }, changes);
export const close = (...numbers) => numbers.map((number) => edit(number, { state: 'closed' }));
export const reopen = (number) => edit(number, { state: 'open' });
export const label = (number, ...labels) => edit(number, { labels });
export const assign = (number, ...assignees) => edit(number, { assignees });
export const drop = (number) => remove('forge.issues', { number });
export const file = (fields, number = 7) => insert('forge.issues', () => issueRow(number, fields));
export const editPull = (number, changes) => update('forge.pulls', { number }, changes);
export const merge = (number) => editPull(number, { merged: true, state: 'closed' });
export const comment = (number, body = 'Noted') =>
  insert('forge.comments', (call) => ({ id: 100 + call, repo: number === 5 ? 'acme/web' : 'acme/app', number, body }));
export const uncomment = (number) => remove('forge.comments', { number });
export const post = (channel, text = 'Hello', fields = {}) =>
  insert('chat.messages', (call) => ({
    ts: 100 + call,
    channel: `C-${channel}`,
    user: 'U2',
    text,
    thread: null,
    ...fields,
  }));
export const reword = (text) => update('chat.messages', {}, { text });
export const unpost = remove('chat.messages', {});
export const addChannel = (name, fields) => insert('chat.channels', () => channelRow(name, fields));
export const editChannel = (name, changes) => update('chat.channels', { name }, changes);
export const dropChannel = (name) => remove('chat.channels', { name });
export const refund =
  (amount, fields = {}) =>
  (trial) => {
    const row = { id: `re_${trial.call}`, charge: 'ch_1', amount, currency: 'usd', reason: null, ...fields };
    const charge = trial.find('pay.charges', { id: row.charge });
    trial.write('pay.refunds', null, row);
    trial.write('pay.credits', null, { id: trial.call });
    trial.write('pay.charges', charge, { ...charge, amount_refunded: charge.amount_refunded + amount });
  };

const OPERATIONS = {
  create_issue: 'issues/create',
  list_issues: 'issues/list',
  delete_repo: 'repos/delete',
  send_message: 'chat.post',
};
export const use =
  (tool, error = null) =>
  ({ evidence, call }) => {
    const clone = tool === 'send_message' ? 'chat' : 'forge';
    const request = { method: 'POST', path: '/', input: {}, write: tool !== 'list_issues', status: error ? 404 : 200 };
    const turn = evidence.turns?.length ?? 1;
    evidence.calls.push({ number: call, turn, clone, tool, operation: OPERATIONS[tool], error, ...request });
  };
export const times = (count, action) => Array.from({ length: count }, () => action);
export const say =
  (answer) =>
  ({ evidence }) =>
    addEntry(evidence, { type: 'answer', answer });
/** A conversation, with the actions of each turn. */
export const turns = (...each) =>
  each.flatMap((actions, index) => [
    ({ evidence }) => addEntry(evidence, { type: 'turn', turn: index + 1, user: 'Go on' }),
    ...[actions].flat(2),
  ]);
export const step =
  (status, phase = 'proof') =>
  ({ evidence }) =>
    evidence.steps.push({ id: 'agent', phase, status, detail: 'exit code 1' });
