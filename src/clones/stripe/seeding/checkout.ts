import * as z from 'zod';
import * as param from '../api/params.js';
import { completeSession, expireSession } from '../checkout/completion.js';
import { isRecurring, lineItemsFrom } from '../checkout/line-items.js';
import { createPaymentLink } from '../checkout/payment-links.js';
import { checkItemsFit, createSession } from '../checkout/sessions.js';
import { SESSION_STATUSES } from '../operations/checkout.js';
import type { Books } from '../records/books.js';
import { newMetadata } from '../records/metadata.js';
import type { CheckoutSession, LineItem } from '../records/types.js';
import { mentionedCard } from './account.js';
import { mentionedPrice } from './catalog.js';
import { mentionedCustomer, needed, seeder } from './seeder.js';

const lineItems = () => z.array(param.fields({ quantity: param.positive() }, { price: param.word() })).min(1);

function itemsOf(books: Books, lines: z.output<ReturnType<typeof lineItems>> | undefined): LineItem[] {
  const inputs = needed(lines, 'line_items').map(({ price, quantity = 1 }) => ({
    price: mentionedPrice(books, price).id,
    quantity,
  }));
  return lineItemsFrom(books, inputs);
}

function advance(books: Books, session: CheckoutSession, status = session.status): void {
  if (status === session.status) return;
  if (status === 'complete') completeSession(books, session, { card: mentionedCard(books, undefined, null) });
  else expireSession(books, session);
}

export const checkoutSessionSeeder = seeder('checkout_sessions', {
  fields: () => ({
    line_items: lineItems(),
    status: z.enum(SESSION_STATUSES),
    mode: z.enum(['payment', 'subscription']),
    customer: param.word(),
    customer_email: param.email(),
    client_reference_id: param.word(),
    coupon: param.word(),
    success_url: param.url(),
    cancel_url: param.url(),
    payment_link: param.word(),
  }),
  add({ line_items, coupon, ...entry }, books) {
    const items = itemsOf(books, line_items);
    const input = {
      mode: items.some(isRecurring) ? 'subscription' : 'payment',
      ...entry,
      items,
      customer: entry.customer && mentionedCustomer(books, entry.customer).id,
      discounts: coupon ? [{ coupon }] : undefined,
    };
    checkItemsFit(input.mode, items);
    // A shop tags the payment with its order, as it does the session.
    const payment_intent_data = input.mode === 'payment' ? { metadata: newMetadata(entry.metadata) } : null;
    advance(books, createSession(books, { ...input, payment_intent_data }), entry.status);
  },
  plain: ['client_reference_id', 'success_url', 'cancel_url'],
  revised: ['status'],
  revise: (session, { status }, books) => advance(books, session, status),
});

export const paymentLinkSeeder = seeder('payment_links', {
  fields: () => ({ line_items: lineItems(), active: param.flag(), allow_promotion_codes: param.flag() }),
  add: ({ line_items, ...entry }, books) => createPaymentLink(books, itemsOf(books, line_items), entry),
  plain: ['active', 'allow_promotion_codes'],
});
