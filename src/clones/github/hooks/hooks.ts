import * as z from 'zod';
import { validationFailed } from '../api/errors.js';
import type { Shape } from '../api/inputs.js';
import { repoUrl, type Schemas } from '../api/wire.js';
import type { Acting, State } from '../context.js';
import type { Repo } from '../repos/collections.js';
import type { Hook } from './collection.js';
import { deliverTo } from './emit.js';

export interface HookConfig {
  url?: string;
  content_type?: Hook['content_type'];
  secret?: string;
  insecure_ssl?: string | number;
}

export interface HookSettings {
  config?: HookConfig;
  events?: string[];
  active?: boolean;
}

export function hookConfig(): Shape<HookConfig> {
  return {
    url: z.string().optional(),
    content_type: z.enum(['json', 'form']).optional(),
    secret: z.string().optional(),
    insecure_ssl: z.union([z.string(), z.number()]).optional(),
  };
}

export function createHook(
  state: State,
  repo: Repo,
  settings: HookSettings,
  id = state.ids.next('hook', 400_001),
): Hook {
  const now = state.clock.iso();
  const defaults = { url: '', content_type: 'form' as const, insecure_ssl: '0', events: ['push'], active: true };
  return saveHook(state, { id, repo: repo.full_name, ...defaults, created_at: now, updated_at: now }, settings);
}

/** An empty secret removes the one that it had. */
export function saveHook({ db, clock }: State, hook: Hook, { config = {}, events, active }: HookSettings): Hook {
  const saved: Hook = {
    ...hook,
    url: config.url ?? hook.url,
    content_type: config.content_type ?? hook.content_type,
    insecure_ssl: String(config.insecure_ssl ?? hook.insecure_ssl),
    events: [...new Set(events ?? hook.events)],
    active: active ?? hook.active,
    updated_at: clock.iso(),
  };
  const refuse = (message: string): Error => validationFailed({ resource: 'Hook', code: 'custom', message });
  if (!/^https?:\/\//i.test(saved.url) || !URL.canParse(saved.url)) throw refuse('Config must contain a valid URL');
  const isTwin = (other: Hook): boolean =>
    other.id !== saved.id && other.url === saved.url && other.events.some((event) => saved.events.includes(event));
  if (db.hooks.by('repo', saved.repo).some(isTwin)) throw refuse('Hook already exists on this repository');
  if (config.secret !== undefined) db.hook_secrets.put({ hook_id: saved.id, secret: config.secret });
  return db.hooks.put(saved);
}

export function ping(acting: Acting, hook: Hook): void {
  deliverTo(acting, hook, 'ping', {
    zen: 'Keep it logically awesome.',
    hook_id: hook.id,
    hook: presentHook(acting, hook),
  });
}

export function presentConfig({ db }: State, { id, url, content_type, insecure_ssl }: Hook): Schemas['webhook-config'] {
  return { url, content_type, insecure_ssl, secret: db.hook_secrets.get(id)?.secret ? '********' : undefined };
}

export function presentHook(acting: Acting, hook: Hook): Schemas['hook'] {
  const { id, active, events, created_at, updated_at } = hook;
  const url = `${repoUrl(acting, hook.repo)}/hooks/${id}`;
  return {
    ...{ id, active, events, created_at, updated_at, url },
    type: 'Repository',
    name: 'web',
    config: presentConfig(acting, hook),
    test_url: `${url}/test`,
    ping_url: `${url}/pings`,
    deliveries_url: `${url}/deliveries`,
    last_response: { code: null, status: 'unused', message: null },
  };
}
