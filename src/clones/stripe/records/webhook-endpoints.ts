import { type Books, create, newId } from './books.js';
import { type MetadataChanges, newMetadata } from './metadata.js';
import type { WebhookEndpoint } from './types.js';

export type EndpointInput = Partial<Omit<WebhookEndpoint, 'metadata'>> & { url: string; metadata?: MetadataChanges };

export function createWebhookEndpoint(books: Books, input: EndpointInput): WebhookEndpoint {
  return create(books, 'webhook_endpoints', {
    id: input.id ?? newId(books, 'we'),
    object: 'webhook_endpoint',
    api_version: input.api_version ?? null,
    application: null,
    created: books.now,
    description: input.description ?? null,
    enabled_events: input.enabled_events ?? ['*'],
    livemode: false,
    metadata: newMetadata(input.metadata),
    secret: input.secret ?? newId(books, 'whsec', 32),
    status: input.status ?? 'enabled',
    url: input.url,
  });
}
