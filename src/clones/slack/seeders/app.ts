import * as z from 'zod';
import { SLACK } from '../../catalogue.js';
import { EVENT_NAMES } from '../events.js';
import { seeder } from '../parts.js';
import { DEFAULT_USER_ID } from '../records/workspace.js';
import {
  mentionedConversation,
  mentionedUser,
  optionalBoolean,
  optionalReference,
  optionalString,
  reference,
} from './references.js';

const WEBHOOK_PATH = /\/services\/([^/]+\/[^/]+\/[^/?#]+)\/?$/;

export const emoji = seeder({
  key: 'emoji',
  schema: () => z.strictObject({ name: reference, url: optionalString }),
  add({ name, url }, { db }) {
    db.emoji.put({ name, url: url ?? `https://emoji.example.com/${name}.png` });
  },
});

export const tokens = seeder({
  key: 'tokens',
  schema: () => z.strictObject({ token: reference, user: optionalReference, revoked: optionalBoolean }),
  add({ token, user = DEFAULT_USER_ID, revoked = false }, state) {
    state.db.tokens.put({ token, user: mentionedUser(state, user).id, revoked });
  },
});

export const eventSubscriptions = seeder({
  key: 'event_subscriptions',
  schema: () =>
    z.strictObject({
      url: z.url({ protocol: /^https?$/ }),
      signing_secret: optionalReference,
      events: z.array(z.enum(EVENT_NAMES)).optional(),
    }),
  add({ url, signing_secret = String(SLACK.credentials.SLACK_SIGNING_SECRET), events }, { db }) {
    db.event_subscriptions.put({ url, signing_secret, events: events ?? null });
  },
});

export const incomingWebhooks = seeder({
  key: 'incoming_webhooks',
  schema: () =>
    z.strictObject({
      url: z.string().regex(WEBHOOK_PATH, 'expected a URL like https://hooks.slack.com/services/T1/B1/secret'),
      channel: reference,
    }),
  add({ url, channel }, state) {
    const [, path = ''] = WEBHOOK_PATH.exec(url) ?? [];
    state.db.incoming_webhooks.put({ path, channel: mentionedConversation(state, channel).id });
  },
});
