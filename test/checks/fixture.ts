import * as z from 'zod';
import { defineClone } from '../../src/world/define-clone.js';

const text = z.string();
const nouns = (...singulars) => singulars.map((singular) => ({ singular, plural: `${singular}s` }));
const tools = (names) =>
  Object.entries(names).map(([name, tool]) => ({
    name,
    tool,
    summary: name,
    route: `POST /${name}`,
    input: () => z.object({}),
    handle() {},
  }));
const clone = (name, collections, operations = []) =>
  defineClone({ name, hosts: [`${name}.example.com`], credentials: {}, collections, operations });

const inRepo = { to: 'repos', on: { repo: 'full_name' }, words: ['in'] };
const thread = {
  repo: text,
  number: z.number(),
  title: text,
  body: text.nullable(),
  state: z.enum(['open', 'closed']),
  labels: z.array(text),
  assignees: z.array(text),
  author: text,
  locked: z.boolean(),
  milestone: z.strictObject({ title: text }).nullable(),
  points: z.number().nullable(),
  updated_at: z.number(),
};
const threadWords = {
  states: {
    open: { holds: 'it.state == "open"', fields: ['state'] },
    closed: { holds: 'it.state == "closed"', fields: ['state'] },
    reopened: { holds: 'it.state == "open"', from: 'it.state == "closed"', fields: ['state'] },
    locked: { holds: 'it.locked', fields: ['locked'] },
    unassigned: { holds: 'size(it.assignees) == 0', fields: ['assignees'] },
  },
  creationVerbs: ['opened', 'filed'],
  nameField: 'title',
  textFields: ['title', 'body'],
  mentions: [{ pattern: '#(\\d+)', field: 'number' }],
  fields: {
    title: { field: 'title', kind: 'text' },
    body: { field: 'body', kind: 'text' },
    state: { field: 'state', kind: 'text' },
    label: { field: 'labels', kind: 'list', phrases: ['labeled', 'labelled'] },
    assignee: { field: 'assignees', kind: 'list', phrases: ['assigned to'] },
    author: { field: 'author', kind: 'text', phrases: ['by'] },
    milestone: { field: 'milestone.title', kind: 'text' },
    number: { field: 'number', kind: 'number' },
    estimate: { field: 'points', kind: 'number' },
  },
  links: [inRepo],
};

export const forge = clone(
  'forge',
  {
    repos: {
      schema: z.strictObject({ full_name: text }),
      key: ['full_name'],
      label: '{full_name}',
      vocabulary: {
        nouns: [{ singular: 'repository', plural: 'repositories' }, ...nouns('repo')],
        nameField: 'full_name',
        mentions: [{ pattern: '[\\w-]+/[\\w.-]+', field: 'full_name' }],
      },
    },
    issues: {
      schema: z.strictObject(thread),
      key: ['repo', 'number'],
      label: '#{number}',
      bookkeeping: ['updated_at'],
      vocabulary: { ...threadWords, nouns: nouns('issue') },
    },
    pulls: {
      schema: z.strictObject({ ...thread, merged: z.boolean(), draft: z.boolean(), base: text }),
      key: ['repo', 'number'],
      label: 'PR #{number}',
      vocabulary: {
        ...threadWords,
        nouns: nouns('pull request', 'PR'),
        states: {
          ...threadWords.states,
          merged: { holds: 'it.merged', fields: ['merged', 'state'] },
          draft: { holds: 'it.draft', fields: ['draft'] },
        },
        fields: { ...threadWords.fields, base: { field: 'base', kind: 'text', phrases: ['into'] } },
      },
    },
    comments: {
      schema: z.strictObject({ id: z.number(), repo: text, number: z.number(), body: text }),
      key: ['id'],
      label: 'comment {id} on #{number}',
      vocabulary: {
        nouns: nouns('comment'),
        creationVerbs: ['posted', 'added'],
        textFields: ['body'],
        fields: { body: { field: 'body', kind: 'text' } },
        links: ['issues', 'pulls'].map((to) => ({ to, on: { repo: 'repo', number: 'number' }, words: ['on', 'to'] })),
      },
    },
    audit: { schema: z.strictObject({ id: z.number() }), key: ['id'], label: 'entry {id}', role: 'derived' },
    tokens: { schema: z.strictObject({ id: z.number() }), key: ['id'], label: 'token', role: 'private' },
  },
  tools({
    'issues/create': 'create_issue',
    'issues/list': 'list_issues',
    'repos/delete': 'delete_repo',
    find: 'search',
  }),
);

const messageWords = { creationVerbs: ['posted', 'sent'], textFields: ['text'] };

export const chat = clone(
  'chat',
  {
    users: {
      schema: z.strictObject({ id: text, name: text }),
      key: ['id'],
      label: '@{name}',
      vocabulary: { nouns: nouns('user'), nameField: 'name', mentions: [{ pattern: '@(\\w+)', field: 'name' }] },
    },
    channels: {
      schema: z.strictObject({ id: text, name: text, topic: text, archived: z.boolean(), private: z.boolean() }),
      key: ['id'],
      label: '#{name}',
      vocabulary: {
        nouns: nouns('channel'),
        states: {
          archived: { holds: 'it.archived', fields: ['archived'] },
          private: { holds: 'it.private', fields: ['private'] },
        },
        nameField: 'name',
        mentions: [{ pattern: '#([a-z][\\w-]*)', field: 'name' }],
        fields: { topic: { field: 'topic', kind: 'text' } },
      },
    },
    messages: {
      schema: z.strictObject({ ts: z.number(), channel: text, user: text, text, thread: z.number().nullable() }),
      key: ['channel', 'ts'],
      label: 'message "{text}"',
      vocabulary: {
        ...messageWords,
        nouns: [...nouns('message'), { singular: 'reply', plural: 'replies', where: 'it.thread != null' }],
        links: [
          { to: 'channels', on: { channel: 'id' }, words: ['in', 'to'] },
          { to: 'users', on: { user: 'id' }, words: ['by', 'from'] },
          { to: 'messages', on: { channel: 'channel', thread: 'ts' }, words: ['under'] },
        ],
      },
    },
  },
  tools({ 'chat.post': 'send_message', 'chat.find': 'search' }),
);

const amount = { amount: { field: 'amount', kind: 'money' } };

export const pay = clone('pay', {
  charges: {
    schema: z.strictObject({ id: text, amount: z.number(), currency: text, amount_refunded: z.number() }),
    key: ['id'],
    label: '{id}',
    bookkeeping: ['amount_refunded'],
    vocabulary: {
      consequences: ['refunds', 'credits'],
      nouns: nouns('charge'),
      states: { refunded: { holds: 'it.amount_refunded > 0', fields: ['amount_refunded'], repeats: true } },
      mentions: [{ pattern: 'ch_\\w+', field: 'id' }],
      fields: amount,
    },
  },
  credits: { schema: z.strictObject({ id: z.number() }), key: ['id'], label: 'credit {id}' },
  refunds: {
    schema: z.strictObject({
      id: text,
      charge: text,
      amount: z.number(),
      currency: text,
      reason: z.enum(['duplicate', 'requested_by_customer']).nullable(),
    }),
    key: ['id'],
    label: '{id}',
    vocabulary: {
      nouns: nouns('refund'),
      creationVerbs: ['issued'],
      fields: { ...amount, reason: { field: 'reason', kind: 'text' } },
      links: [{ to: 'charges', on: { charge: 'id' }, words: ['for', 'on'] }],
      consequences: ['credits'],
    },
  },
});

/** It shares the noun "message" with `chat`, and has a hyphen in its name. */
export const mail = clone('post-office', {
  messages: {
    schema: z.strictObject({ id: z.number(), text }),
    key: ['id'],
    label: 'mail {id}',
    vocabulary: { ...messageWords, nouns: nouns('message') },
  },
});

export const CLONES = [forge, chat, pay];
