import { createHmac } from 'node:crypto';
import { expect, test } from 'vitest';
import { APP, refused, startGitHub, startReceiver, withRoles } from './support.js';

test('deliveries are signed, in order, and only for what happened and was asked for', async () => {
  const { received, url } = await startReceiver();
  const hooks = [{ repo: 'acme/app', url, secret: 'hush', events: ['issues', 'issue_comment'] }];
  const { github, world, rows } = await startGitHub({ hooks });
  await github.issues.create({ ...APP, title: 'Café', labels: ['bug'] });
  await refused(github.issues.update({ ...APP, issue_number: 1, title: 'Lost', milestone: 9 }), 422);
  await github.issues.createComment({ ...APP, issue_number: 1, body: 'Hi' });
  await github.issues.update({ ...APP, issue_number: 1, title: 'New', state: 'closed' });
  await world.webhooks.idle();
  const payloads = received.map(({ body }) => JSON.parse(body));
  expect(received.map(({ headers }, n) => `${headers['x-github-event']}.${payloads[n].action}`)).toEqual([
    'issues.opened',
    'issues.labeled',
    'issue_comment.created',
    'issues.edited',
    'issues.closed',
  ]);
  expect(payloads[1]).toMatchObject({
    label: { name: 'bug' },
    repository: { full_name: 'acme/app' },
    sender: { login: 'octocat' },
  });
  expect(payloads[3].changes).toEqual({ title: { from: 'Café' } });
  for (const { headers, body } of received) {
    expect(headers['x-hub-signature-256']).toBe(`sha256=${createHmac('sha256', 'hush').update(body).digest('hex')}`);
  }
  expect(JSON.stringify(rows('hooks'))).not.toContain('hush');
});

test('webhooks are managed by administrators', async () => {
  const { received, url } = await startReceiver();
  const { github, as, world } = await startGitHub(withRoles());
  const { repos } = github;
  await refused(as('writer').repos.createWebhook({ ...APP, config: { url } }), 404);
  await refused(repos.createWebhook({ ...APP, config: { url: 'nowhere' } }), 422, 'URL');
  const { data } = await repos.createWebhook({ ...APP, config: { url, secret: 'hush' } });
  const at = { ...APP, hook_id: data.id };
  await refused(repos.createWebhook({ ...APP, config: { url } }), 422, 'already exists');
  await repos.updateWebhookConfigForRepo({ ...at, content_type: 'json' });
  expect((await repos.getWebhookConfigForRepo(at)).data).toMatchObject({ content_type: 'json', secret: '********' });
  await repos.updateWebhook({ ...at, config: { url }, add_events: ['issues'], remove_events: ['push'], active: false });
  expect((await repos.getWebhook(at)).data).toMatchObject({ events: ['issues'], active: false });
  await github.issues.create({ ...APP, title: 'Unheard' });
  await repos.pingWebhook(at);
  await repos.deleteWebhook(at);
  expect((await repos.listWebhooks(APP)).data).toEqual([]);
  await world.webhooks.idle();
  expect(received.map(({ headers }) => [headers['x-github-event'], 'x-hub-signature-256' in headers])).toEqual([
    ['ping', true],
    ['ping', false],
  ]);
  expect(JSON.parse(new URLSearchParams(received[0].body).get('payload')).hook_id).toBe(data.id);
});
