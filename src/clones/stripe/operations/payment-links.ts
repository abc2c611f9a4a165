import * as z from 'zod';
import { Refusal } from '../../../world/exchange.js';
import { Resource, type StripeOperation } from '../api/endpoint.js';
import { missing, unknownParameter } from '../api/errors.js';
import { pageOfItems, paging } from '../api/lists.js';
import * as param from '../api/params.js';
import { lineItemsFrom } from '../checkout/line-items.js';
import { createPaymentLink, type LinkInput } from '../checkout/payment-links.js';
import { change } from '../records/books.js';
import type { PaymentLink } from '../records/types.js';
import { paymentMethodTypes } from './billing-parameters.js';
import { lineItems, pageTerms, paymentData, subscriptionData } from './checkout-parameters.js';

const links = new Resource('payment_links', 'paymentLinks');

const terms = () => ({
  ...pageTerms(),
  after_completion: param.fields(
    {
      hosted_confirmation: param.fields({ custom_message: param.text() }),
      redirect: param.fields({}, { url: param.url() }),
    },
    { type: z.enum(['hosted_confirmation', 'redirect']) },
  ),
  inactive_message: param.text(),
  payment_intent_data: param.fields(paymentData()),
  payment_method_types: paymentMethodTypes(),
  restrictions: param.unsettable(
    param.fields({}, { completed_sessions: param.fields({}, { limit: param.positive() }) }),
  ),
  subscription_data: param.fields(subscriptionData()),
});

/** The terms as they are stored, laid over those that the link has. */
function settingsOf(input: param.Values<ReturnType<typeof terms>>, link?: PaymentLink): LinkInput {
  const {
    after_completion,
    restrictions,
    custom_text,
    payment_intent_data,
    subscription_data,
    automatic_tax,
    ...plain
  } = input;
  if (after_completion?.type === 'redirect' && !after_completion.redirect) throw missing('after_completion[redirect]');
  const count = link?.restrictions?.completed_sessions.count ?? 0;
  const nested = {
    after_completion,
    custom_text: custom_text && { ...link?.custom_text, ...custom_text },
    payment_intent_data: payment_intent_data && { ...link?.payment_intent_data, ...payment_intent_data },
    restrictions: restrictions && { completed_sessions: { ...restrictions.completed_sessions, count } },
    subscription_data: subscription_data && { ...link?.subscription_data, ...subscription_data },
  };
  return { ...plain, ...(nested as LinkInput) };
}

/** Stripe's MCP tool takes these in place of `line_items` and `after_completion`. Its REST API does not. */
const toolTerms = () => ({ price: param.word(), quantity: param.positive(), redirect_url: param.url() });

export const paymentLinkOperations: StripeOperation[] = [
  links.create({
    optional: () => ({ ...terms(), ...toolTerms(), line_items: lineItems() }),
    handle({ line_items, price, quantity, redirect_url: url, ...input }, books) {
      const toolOnly = Object.entries({ price, quantity, redirect_url: url }).find(([, value]) => value !== undefined);
      if (toolOnly && !books.call?.viaMcp) throw new Refusal(unknownParameter(toolOnly[0]));
      const wanted = line_items ?? (price ? [{ price, quantity: quantity ?? 1 }] : []);
      if (wanted.length === 0) throw missing('line_items');
      const after_completion = url ? { type: 'redirect' as const, redirect: { url } } : input.after_completion;
      return createPaymentLink(books, lineItemsFrom(books, wanted), settingsOf({ ...input, after_completion }));
    },
  }),
  links.retrieve(),
  links.update({
    optional: () => ({ ...terms(), active: param.flag() }),
    handle: (link, input, books) =>
      change(books, 'payment_links', link, settingsOf(input, link) as Partial<PaymentLink>, 'payment_link.updated'),
  }),
  links.list({ undated: true, optional: () => ({ active: param.flag() }) }),
  links.on('listLineItems', 'GET /line_items', {
    tool: 'list_payment_link_line_items',
    summary: "List a payment link's line items",
    optional: paging,
    handle: ({ line_items: items }, page) => pageOfItems(items.data, page, items.url),
  }),
];
