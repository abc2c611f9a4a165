import * as z from 'zod';
import { Gap, Refusal, Reply } from '../../../world/exchange.js';
import { operation } from '../parts.js';
import { conversationById } from '../records/conversations.js';
import { postMessage } from '../records/messages.js';
import { draftOf, postArguments, requireShortEnough } from './posting.js';

function plainRefusal(status: number, error: string): Refusal {
  return new Refusal(new Reply(status, error, { error, headers: { 'content-type': 'text/html' } }));
}

export const incomingWebhook = operation({
  name: 'incoming-webhook',
  summary: 'Post to the channel of an incoming webhook that Seed State lists',
  route: 'POST /services/{webhook_path+}',
  tool: false,
  input: () => postArguments().extend({ webhook_path: z.string() }),
  handle(input, context) {
    const { db } = context;
    // Only the scenario can say where a webhook posts, so its silence is not the subject's mistake.
    if (db.incoming_webhooks.all().length === 0) throw new Gap('incoming webhooks unless Seed State lists them');
    const webhook = db.incoming_webhooks.get(input.webhook_path);
    if (!webhook) throw plainRefusal(404, 'no_service');
    const conversation = conversationById(db, webhook.channel);
    if (conversation.is_archived) throw plainRefusal(410, 'channel_is_archived');
    try {
      const draft = requireShortEnough(draftOf(context, conversation, input));
      postMessage(context, { ...draft, subtype: draft.subtype ?? 'bot_message' });
    } catch (error) {
      throw error instanceof Refusal ? plainRefusal(400, error.message) : error;
    }
    return new Reply(200, 'ok', { headers: { 'content-type': 'text/html' } });
  },
});
