import * as z from 'zod';
import { InputError } from '../../../model/errors.js';
import { SLACK } from '../../catalogue.js';
import { EVENT_NAMES } from '../events.js';
import { type State, seeder } from '../parts.js';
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

/** Custom emoji may be named in any script. The ranges leave out the pictures themselves. */
const EMOJI_NAME = /^[a-z\d_+'\u00c0-\u1fff\u3040-\ud7af-]+$/;

export function addEmoji({ db }: State, name: string, url = `https://emoji.example.com/${name}.png`): string {
  if (!EMOJI_NAME.test(name)) {
    throw new InputError({
      cause: `"${name}" is not an emoji's name`,
      remedy: 'Write one such as "eyes" or "party-parrot".',
    });
  }
  return db.emoji.put({ name, url }).name;
}

export const emoji = seeder({
  key: 'emoji',
  schema: () => z.strictObject({ name: reference, url: optionalString }),
  add: ({ name, url }, state) => addEmoji(state, name, url),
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
