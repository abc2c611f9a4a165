import { createHmac } from 'node:crypto';
import type { Webhook } from '../../../world/webhooks.js';
import { present } from '../api/present.js';
import type { Books } from './books.js';
import type { Event, EventType, WebhookEndpoint } from './types.js';

const RETENTION_SECONDS = 30 * 86_400;

/** Records an event, and sends it to the endpoints that listen for it. */
export function emit(books: Books, type: EventType, object: { id: string }, previous?: object): void {
  const { call, db, deliver } = books;
  // A seed's older history has left Stripe's event log.
  if (books.isSeed && books.now < books.clock.seconds() - RETENTION_SECONDS) return;
  const listeners = deliver ? db.webhook_endpoints.all().filter((endpoint) => listensFor(endpoint, type)) : [];
  const event = db.events.insert({
    id: `evt_${books.ids.token(24)}`,
    object: 'event',
    created: books.isSeed ? books.now : books.clock.seconds(),
    type,
    record: object,
    previous: previous ?? null,
    requestId: call?.requestId ?? null,
    idempotencyKey: call?.idempotencyKey ?? null,
    deliveries: listeners.length,
  });
  for (const endpoint of listeners) deliver?.(signedDelivery(endpoint, event));
}

function listensFor({ status, enabled_events: types }: WebhookEndpoint, type: string): boolean {
  return status === 'enabled' && (types.includes('*') || types.includes(type));
}

function signedDelivery(endpoint: WebhookEndpoint, event: Event): Webhook {
  const body = JSON.stringify(present(event, endpoint.api_version ?? undefined), null, 2);
  // Receivers compare this time with their own machine's, so it cannot come from a pinned clock.
  const signedAt = Math.floor(Date.now() / 1000);
  const signature = createHmac('sha256', endpoint.secret).update(`${signedAt}.${body}`).digest('hex');
  return {
    url: endpoint.url,
    event: event.type,
    headers: {
      'content-type': 'application/json; charset=utf-8',
      'stripe-signature': `t=${signedAt},v1=${signature}`,
      'user-agent': 'Stripe/1.0 (+https://stripe.com/docs/webhooks)',
    },
    body,
  };
}
