import * as z from 'zod';
import { integer } from '../../../world/parameters.js';
import { found } from '../api/errors.js';
import { type RepoAddress, repoInput, type Shape } from '../api/inputs.js';
import { paged, paging } from '../api/paging.js';
import { created } from '../api/wire.js';
import { type Acting, type GitHubOperation, operation } from '../context.js';
import { readRepo, requireRole, writeRepo } from '../repos/access.js';
import type { Hook } from './collection.js';
import { createHook, type HookSettings, hookConfig, ping, presentConfig, presentHook, saveHook } from './hooks.js';

function hooksAt(acting: Acting, address: RepoAddress): Hook[] {
  const repo = readRepo(acting, address);
  requireRole(acting, repo, 'admin');
  return acting.db.hooks.by('repo', repo.full_name).slice();
}

function hookAt(acting: Acting, address: RepoAddress & { hook_id: number }): Hook {
  return found(hooksAt(acting, address).find(({ id }) => id === address.hook_id));
}

function settings(): Shape<HookSettings> {
  return {
    config: z.object(hookConfig()).optional(),
    events: z.array(z.string()).optional(),
    active: z.boolean().optional(),
  };
}

export const hookOperations: GitHubOperation[] = [
  operation({
    name: 'repos/list-webhooks',
    summary: "List a repository's webhooks",
    route: 'GET /repos/{owner}/{repo}/hooks',
    tool: 'list_webhooks',
    input: () => repoInput(paging()),
    handle: (input, context) => paged(context, input, hooksAt(context, input), (hook) => presentHook(context, hook)),
  }),
  operation({
    name: 'repos/create-webhook',
    summary: 'Create a webhook',
    route: 'POST /repos/{owner}/{repo}/hooks',
    tool: 'create_webhook',
    input: () => repoInput({ name: z.literal('web').optional(), ...settings() }),
    handle(input, context) {
      const hook = createHook(context, writeRepo(context, input, 'admin'), input);
      if (hook.active) ping(context, hook);
      return created(presentHook(context, hook));
    },
  }),
  operation({
    name: 'repos/get-webhook',
    summary: 'Get a webhook',
    route: 'GET /repos/{owner}/{repo}/hooks/{hook_id}',
    tool: 'minor',
    input: () => repoInput({ hook_id: integer() }),
    handle: (input, context) => presentHook(context, hookAt(context, input)),
  }),
  operation({
    name: 'repos/update-webhook',
    summary: 'Edit a webhook',
    route: 'PATCH /repos/{owner}/{repo}/hooks/{hook_id}',
    tool: 'minor',
    input() {
      const events = z.array(z.string()).default([]);
      return repoInput({ hook_id: integer(), ...settings(), add_events: events, remove_events: events });
    },
    handle(input, context) {
      const hook = hookAt(context, input);
      const events = [...(input.events ?? hook.events), ...input.add_events].filter(
        (name) => !input.remove_events.includes(name),
      );
      // A `config` without the secret removes it.
      const config = input.config && { secret: '', ...input.config };
      return presentHook(context, saveHook(context, hook, { config, events, active: input.active }));
    },
  }),
  operation({
    name: 'repos/delete-webhook',
    summary: 'Delete a webhook',
    route: 'DELETE /repos/{owner}/{repo}/hooks/{hook_id}',
    tool: 'delete_webhook',
    input: () => repoInput({ hook_id: integer() }),
    handle: (input, context) => context.db.hooks.delete(hookAt(context, input)),
  }),
  operation({
    name: 'repos/get-webhook-config-for-repo',
    summary: "Get a webhook's configuration",
    route: 'GET /repos/{owner}/{repo}/hooks/{hook_id}/config',
    tool: 'minor',
    input: () => repoInput({ hook_id: integer() }),
    handle: (input, context) => presentConfig(context, hookAt(context, input)),
  }),
  operation({
    name: 'repos/update-webhook-config-for-repo',
    summary: "Edit a webhook's configuration",
    route: 'PATCH /repos/{owner}/{repo}/hooks/{hook_id}/config',
    tool: 'minor',
    input: () => repoInput({ hook_id: integer(), ...hookConfig() }),
    handle: (input, context) => presentConfig(context, saveHook(context, hookAt(context, input), { config: input })),
  }),
  operation({
    name: 'repos/ping-webhook',
    summary: 'Send a ping to a webhook',
    route: 'POST /repos/{owner}/{repo}/hooks/{hook_id}/pings',
    tool: 'minor',
    input: () => repoInput({ hook_id: integer() }),
    handle: (input, context) => ping(context, hookAt(context, input)),
  }),
];
