import * as z from 'zod';
import { Reply } from '../../../world/exchange.js';
import { Resource, type StripeOperation } from '../api/endpoint.js';
import { checkExclusive } from '../api/errors.js';
import * as param from '../api/params.js';
import { change, remove } from '../records/books.js';
import { isEventType } from '../records/event-types.js';
import { createWebhookEndpoint } from '../records/webhook-endpoints.js';

const events = new Resource('events', 'events');
const endpoints = new Resource('webhook_endpoints', 'webhookEndpoints', { isMinor: true });

export const enabledEvents = (): z.ZodType<string[]> =>
  z
    .array(
      z
        .string()
        .refine(
          (type) => type === '*' || isEventType(type),
          'Invalid enabled_events: each must be an event type, or *',
        ),
    )
    .min(1);

const notes = () => ({ description: param.text(), metadata: param.metadata() });

/** `*` stands for any text. */
function matchesType(pattern: string, type: string): boolean {
  const [start = '', ...pieces] = pattern.split('*');
  const end = pieces.pop();
  if (end === undefined) return type === pattern;
  let position = start.length;
  for (const piece of pieces) {
    const found = type.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return type.startsWith(start) && type.slice(position).endsWith(end);
}

export const eventOperations: StripeOperation[] = [
  events.retrieve(),
  events.list({
    optional: () => ({ type: param.word(), types: z.array(param.word()).max(20) }),
    filters({ type, types }) {
      checkExclusive({ type, types });
      return type?.includes('*') ? {} : { type };
    },
    test: (event, { type = '*', types }) => (types ? types.includes(event.type) : matchesType(type, event.type)),
  }),
  endpoints.create({
    required: () => ({ url: param.url(), enabled_events: enabledEvents() }),
    optional: () => ({
      ...notes(),
      api_version: z.string().regex(/^\d{4}-\d\d-\d\d(\.\w+)?$/, 'must be an API version'),
    }),
    // This is the only answer that shows the secret.
    handle: (input, books) => Reply.json(200, createWebhookEndpoint(books, input)),
  }),
  endpoints.retrieve(),
  endpoints.update({
    optional: () => ({ ...notes(), url: param.url(), enabled_events: enabledEvents(), disabled: param.flag() }),
    handle(endpoint, { disabled = endpoint.status === 'disabled', ...changes }, books) {
      return change(books, 'webhook_endpoints', endpoint, { ...changes, status: disabled ? 'disabled' : 'enabled' });
    },
  }),
  endpoints.delete((endpoint, books) => remove(books, 'webhook_endpoints', endpoint)),
  endpoints.list({ undated: true }),
];
