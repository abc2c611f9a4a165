import { expect, test } from 'vitest';
import { OFFICE, OFFICE_WITH_TOKENS, outcome, startSlack } from './support.js';

const messages = [
  { channel: 'eng', user: 'dana', ts: '2027-02-01T10:00Z', text: 'A deploy failed', pinned: true },
  { channel: 'eng', user: 'sam', ts: '-1d', text: 'B deployed the fix', reactions: { tada: ['agent'] } },
  {
    channel: 'sales',
    user: 'sam',
    ts: '-3h',
    text: 'C see https://example.com',
    replies: [{ user: 'dana', text: 'D error:500' }],
  },
  { channel: 'general', user: 'pager', ts: '-2h', text: 'E', attachments: [{ text: 'disk full, <@U1>' }] },
  { channel: '@dana', ts: '-1h', text: 'F redeploy?' },
  { channel: 'hr', user: 'dana', text: 'G deploy' },
  { channel: 'eng', user: 'agent', text: 'H deploy', post_at: '+1h' },
];

test('finds messages by words and modifiers, newest first', async () => {
  const { slack } = await startSlack({ ...OFFICE, messages });
  const expected = {
    deploy: 'BA',
    DEPLOYS: 'BA',
    'rede*': 'F',
    '"deploy failed"': 'A',
    '"failed deploy"': '',
    'deploy -fix': 'A',
    'fix OR disk': 'EB',
    'error:500': 'D',
    '<@U1>': 'E',
    'in:#eng': 'BA',
    'in:eng in:<#C1|general>': 'EBA',
    'in:@dana': 'F',
    'in:#hr': '',
    'from:@sam -in:#eng': 'C',
    'from:<@U1>': 'FDA',
    'to:me': 'F',
    'with:@dana': 'FDC',
    'before:2027-03-09': 'A',
    'after:2027-03-09': 'FEDC',
    'on:yesterday': 'B',
    'during:february': 'A',
    'during:2027-02': 'A',
    'has:link': 'C',
    'has:pin': 'A',
    'has::tada:': 'B',
    'hasmy::tada:': 'B',
    'is:thread': 'DC',
    'is:dm': 'F',
    '(unbalanced [': '',
  };
  for (const [query, letters] of Object.entries(expected)) {
    const { matches } = (await slack.search.messages({ query })).messages;
    expect(matches.map(({ text }) => text[0]).join(''), query).toBe(letters);
  }
});

test('sorts, pages and highlights', async () => {
  const { slack } = await startSlack({ ...OFFICE, messages });
  const input = { query: 'deploy', sort: 'timestamp', sort_dir: 'asc', count: 1, page: 2, highlight: true };
  expect((await slack.search.messages(input)).messages).toMatchObject({
    total: 2,
    paging: { page: 2, pages: 2 },
    matches: [{ text: 'B \uE000deployed\uE001 the fix', username: 'sam', channel: { id: 'C2', name: 'eng' } }],
  });
});

test('a modifier that the clone lacks is a gap, and a listed bot token may not search', async () => {
  const { slack, clientFor, evidence } = await startSlack(OFFICE_WITH_TOKENS);
  const dana = clientFor('xoxp-dana');
  expect(await outcome(dana.search.messages({ query: 'deploy is:saved' }))).toBe('not_implemented');
  expect(evidence.calls[0]).toMatchObject({ gap: 'the search modifier is:saved', write: false });
  expect(await outcome(dana.search.messages({ query: ' ' }))).toBe('no_query');
  expect(await outcome(slack.search.messages({ query: 'deploy' }))).toBe('not_allowed_token_type');
});
