import { expect, test } from 'vitest';
import { startSlack, textsIn } from './support.js';

test('posts by id, name and #name', async () => {
  const { slack } = await startSlack();
  for (const channel of ['C2', 'eng', '#eng']) await slack.chat.postMessage({ channel, text: channel });
  expect(await textsIn(slack, 'C2')).toEqual(['#eng', 'eng', 'C2']);
});
