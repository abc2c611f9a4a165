import { createHmac } from 'node:crypto';
import { findOrg } from '../accounts/accounts.js';
import { presentUser, presentUserOrNull } from '../accounts/present.js';
import type { Acting } from '../context.js';
import { repoOf } from '../repos/access.js';
import { presentRepo } from '../repos/present.js';
import type { Hook } from './collection.js';

/**
 * Sends an event to the webhooks of a repository that ask for it, adding `repository` and `sender`.
 * `payload` is called only when there is one.
 */
export function emit(acting: Acting, repo: string, event: string, payload: () => object): void {
  const listening = acting.db.hooks
    .by('repo', repo)
    .filter((hook) => hook.active && (hook.events.includes(event) || hook.events.includes('*')));
  if (listening.length === 0) return;
  const fields = payload();
  for (const hook of listening) deliverTo(acting, hook, event, fields);
}

export function deliverTo(acting: Acting, hook: Hook, event: string, fields: object): void {
  const { db, ids, actor } = acting;
  const repo = repoOf(db, hook);
  const json = JSON.stringify({
    ...fields,
    repository: { ...presentRepo(acting, repo), permissions: undefined },
    organization: findOrg(db, repo.owner) && presentUser(acting, repo.owner),
    sender: presentUserOrNull(acting, actor.login),
  });
  const isJson = hook.content_type === 'json';
  const body = isJson ? json : new URLSearchParams({ payload: json }).toString();
  const headers: Record<string, string> = {
    'content-type': isJson ? 'application/json' : 'application/x-www-form-urlencoded',
    'user-agent': 'GitHub-Hookshot/proofloop',
    'x-github-event': event,
    'x-github-delivery': ids.uuid(),
    'x-github-hook-id': String(hook.id),
    'x-github-hook-installation-target-id': String(repo.id),
    'x-github-hook-installation-target-type': 'repository',
  };
  const secret = db.hook_secrets.get(hook.id)?.secret;
  if (secret) {
    headers['x-hub-signature'] = `sha1=${createHmac('sha1', secret).update(body).digest('hex')}`;
    headers['x-hub-signature-256'] = `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;
  }
  acting.deliver({ url: hook.url, event, headers, body });
}
