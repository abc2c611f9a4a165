import { describe, expect, it } from 'vitest';
import { DAY, idsOf, refused, startStripe, T0 } from './support.js';

const STATE = {
  customers: [
    { id: 'cus_1', email: 'ada@example.com', invoice_prefix: 'ADA', payment_method: 'pm_card_visa' },
    { id: 'cus_bare' },
    { id: 'cus_failing', payment_method: 'pm_card_chargeCustomerFail' },
    { id: 'cus_secure', payment_method: 'pm_card_authenticationRequired' },
  ],
  products: [{ id: 'prod_hour', name: 'Consulting' }],
  prices: [
    { id: 'hour', product: 'prod_hour', unit_amount: 1500 },
    { id: 'monthly', unit_amount: 900, recurring: { interval: 'month' } },
  ],
  coupons: [{ id: 'TEN', percent_off: 10 }],
};
const EMAILED = { collection_method: 'send_invoice', days_until_due: 30 };

async function drafted(terms = {}, amount = 5000) {
  const started = await startStripe(STATE);
  const { stripe } = started;
  const { id, customer } = await stripe.invoices.create({ customer: 'cus_1', ...terms });
  const item = await stripe.invoiceItems.create({ customer, invoice: id, amount, description: 'Work' });
  return { ...started, id, item: item.id, current: () => stripe.invoices.retrieve(id) };
}

describe('drafts', () => {
  it('leave pending items out unless asked', async () => {
    const { stripe } = await startStripe(STATE);
    const item = await stripe.invoiceItems.create({ customer: 'cus_1', pricing: { price: 'hour' }, quantity: 2 });
    expect(item).toMatchObject({ amount: 3000, description: 'Consulting', invoice: null });
    expect((await stripe.invoices.createPreview({ customer: 'cus_1' })).total).toBe(3000);
    expect((await stripe.invoices.create({ customer: 'cus_1' })).total).toBe(0);
    const invoice = await stripe.invoices.create({
      customer: 'cus_1',
      pending_invoice_items_behavior: 'include',
      discounts: [{ coupon: 'TEN' }],
    });
    expect(invoice).toMatchObject({ subtotal: 3000, total: 2700 });
    const { total_discount_amounts } = await stripe.invoices.retrieve(invoice.id, {
      expand: ['total_discount_amounts.discount'],
    });
    expect(total_discount_amounts).toMatchObject([{ amount: 300, discount: { source: { coupon: 'TEN' } } }]);
    expect((await stripe.invoiceItems.retrieve(item.id)).invoice).toBe(invoice.id);
    await refused(stripe.invoices.createPreview({ customer: 'cus_1' }), { code: 'invoice_upcoming_none' });
  });

  it('follow their items, and take them along when deleted', async () => {
    const { stripe, id, item, current } = await drafted();
    const discount = await stripe.invoiceItems.create({ customer: 'cus_1', invoice: id, amount: -500 });
    await stripe.invoiceItems.update(item, { amount: 7000 });
    expect((await current()).total).toBe(6500);
    await stripe.invoiceItems.del(discount.id);
    expect(await stripe.invoices.update(id, { ...EMAILED, footer: 'Thanks' })).toMatchObject({
      total: 7000,
      due_date: T0 + 30 * DAY,
    });
    await stripe.invoices.del(id);
    expect([idsOf(await stripe.invoices.list()), idsOf(await stripe.invoiceItems.list())]).toEqual([[], []]);
  });

  it('have their lines edited in bulk, and show ten at a time', async () => {
    const { stripe, id, item } = await drafted();
    const added = await stripe.invoices.addLines(id, { lines: Array(11).fill({ pricing: { price: 'hour' } }) });
    expect([added.total, added.lines.data.length, added.lines.has_more]).toEqual([21_500, 10, true]);
    const [first, second, third] = await stripe.invoices
      .listLineItems(id, { limit: 5 })
      .autoPagingToArray({ limit: 99 });
    expect((await stripe.invoices.updateLines(id, { lines: [{ id: second.id, quantity: 3 }] })).total).toBe(24_500);
    expect((await stripe.invoices.updateLineItem(id, third.id, { description: 'Call' })).description).toBe('Call');
    const lines = [
      { id: first.id, behavior: 'unassign' },
      { id: second.id, behavior: 'delete' },
    ];
    expect((await stripe.invoices.removeLines(id, { lines })).total).toBe(15_000);
    expect(idsOf(await stripe.invoiceItems.list({ pending: true }))).toEqual([item]);
    expect((await stripe.invoices.addLines(id, { lines: [{ invoice_item: item }] })).total).toBe(20_000);
  });

  it('refuse what does not fit', async () => {
    const { stripe, id } = await drafted();
    const add = (params) => stripe.invoiceItems.create({ customer: 'cus_1', invoice: id, ...params });
    await refused(add({}), { param: 'amount' });
    await refused(add({ amount: 5, quantity: 2 }), { code: 'parameters_exclusive' });
    await refused(add({ amount: 5, currency: 'eur' }), /cannot combine currencies/);
    await refused(add({ amount: 5, customer: 'cus_bare' }), /another customer/);
    await refused(add({ pricing: { price: 'monthly' } }), /type=recurring/);
    await refused(stripe.invoices.create({}), { param: 'customer' });
    await refused(stripe.invoices.create({ customer: 'cus_1', days_until_due: 5 }), /send_invoice/);
    await refused(stripe.invoices.create({ customer: 'cus_bare', ...EMAILED }), /Missing email/);
    await refused(stripe.invoices.create({ customer: 'cus_1', collection_method: 'send_invoice', due_date: T0 - 1 }), {
      param: 'due_date',
    });
    await refused(stripe.invoices.voidInvoice(id), /is draft/);
    await refused(stripe.invoices.markUncollectible(id), /is draft/);
    await refused(stripe.invoices.sendInvoice(id), /collection method/);
  });

  it('are previewed at the older endpoint too', async () => {
    const { stripe, send, evidence } = await startStripe({
      ...STATE,
      subscriptions: [{ id: 'sub_1', customer: 'cus_1', items: [{ id: 'si_1', price: 'monthly' }] }],
    });
    const query = 'subscription=sub_1&subscription_items[0][id]=si_1&subscription_items[0][quantity]=2';
    expect((await send('GET', `/v1/invoices/upcoming?${query}`)).body).toMatchObject({
      total: 2700,
      billing_reason: 'upcoming',
    });
    await stripe.invoices.createPreview({ customer: 'cus_1' });
    expect([evidence.writes, evidence.calls.map(({ write }) => write)]).toEqual([[], [false, false]]);
  });
});

describe('finalized invoices', () => {
  it('are numbered, fixed, and paid once', async () => {
    const { stripe, id, item, rows } = await drafted();
    expect(await stripe.invoices.finalizeInvoice(id)).toMatchObject({
      status: 'open',
      number: 'ADA-0001',
      amount_due: 5000,
    });
    await refused(stripe.invoices.finalizeInvoice(id), /already finalized/);
    await refused(stripe.invoices.del(id), /is open/);
    await refused(stripe.invoices.update(id, { discounts: [{ coupon: 'TEN' }] }), { code: 'invoice_not_editable' });
    await refused(stripe.invoiceItems.update(item, { amount: 1 }), { code: 'invoice_not_editable' });
    await refused(stripe.invoiceItems.del(item), { code: 'invoice_not_editable' });
    await refused(stripe.invoiceItems.create({ customer: 'cus_1', invoice: id, amount: 1 }), {
      code: 'invoice_not_editable',
    });

    const paid = await stripe.invoices.pay(id, { expand: ['payments.data.payment.payment_intent'] });
    expect(paid).toMatchObject({
      status: 'paid',
      amount_paid: 5000,
      amount_remaining: 0,
      status_transitions: { paid_at: T0 },
    });
    const [
      {
        id: payment,
        payment: { payment_intent },
      },
    ] = paid.payments.data;
    expect(payment_intent.status).toBe('succeeded');
    expect((await stripe.invoicePayments.retrieve(payment)).amount_paid).toBe(5000);
    const byIntent = { payment: { type: 'payment_intent', payment_intent: payment_intent.id } };
    expect(idsOf(await stripe.invoicePayments.list(byIntent))).toEqual([payment]);
    await refused(stripe.invoices.pay(id), /already paid/);
    await refused(stripe.invoices.voidInvoice(id), /is paid/);
    expect(rows('charges')).toHaveLength(1);
  });

  it('stay open when the card fails, needs the customer, or is missing', async () => {
    const { stripe, rows } = await startStripe({
      ...STATE,
      invoices: ['failing', 'secure', 'bare'].map((id) => ({ id, customer: `cus_${id}`, total: 900 })),
    });
    await refused(stripe.invoices.pay('failing'), { type: 'StripeCardError', decline_code: 'generic_decline' });
    await refused(stripe.invoices.pay('secure'), { code: 'invoice_payment_intent_requires_action' });
    await refused(stripe.invoices.pay('bare'), /no `default_payment_method`/);
    await refused(stripe.invoices.pay('bare', { payment_method: rows('payment_methods')[0].id }), /must be attached/);
    expect(rows('invoices').map(({ status, attempt_count }) => [status, attempt_count])).toEqual([
      ['open', 1],
      ['open', 1],
      ['open', 0],
    ]);
    const { id: payment_method } = await stripe.paymentMethods.attach('pm_card_visa', { customer: 'cus_failing' });
    expect((await stripe.invoices.pay('failing', { payment_method })).status).toBe('paid');
  });

  it('are sent, written off, and paid outside Stripe', async () => {
    const { stripe, id, rows } = await drafted({ ...EMAILED, auto_advance: true });
    expect((await stripe.invoices.sendInvoice(id)).status).toBe('open');
    expect(rows('invoices')[0].times_sent).toBe(1);
    expect(idsOf(await stripe.invoices.list({ due_date: { lt: T0 + 31 * DAY } }))).toEqual([id]);
    expect(idsOf(await stripe.invoices.list({ due_date: { lt: T0 } }))).toEqual([]);
    expect((await stripe.invoices.markUncollectible(id)).status).toBe('uncollectible');
    expect((await stripe.invoices.pay(id, { paid_out_of_band: true })).status).toBe('paid');
    expect(rows('charges')).toEqual([]);
  });

  it("use the customer's credit, and give it back when voided", async () => {
    const { stripe, id } = await drafted();
    const balance = async () => (await stripe.customers.retrieve('cus_1')).balance;
    await stripe.customers.update('cus_1', { balance: -2000 });
    expect([(await stripe.invoices.finalizeInvoice(id)).amount_due, await balance()]).toEqual([3000, 0]);
    expect([(await stripe.invoices.voidInvoice(id)).status, await balance()]).toEqual(['void', -2000]);
    await refused(stripe.invoices.pay(id), /is void/);
  });

  it('carry over a sum too small to charge', async () => {
    const { stripe, id } = await drafted({}, 30);
    expect(await stripe.invoices.finalizeInvoice(id)).toMatchObject({
      status: 'paid',
      amount_due: 0,
      ending_balance: 30,
    });
  });
});

describe('credit notes', () => {
  it('reduce an open invoice until voided, and settle it when they cover it', async () => {
    const { stripe, id: invoice, current } = await drafted();
    await refused(stripe.creditNotes.create({ invoice, amount: 100 }), /draft invoice/);
    await stripe.invoices.finalizeInvoice(invoice);
    const { id, ...note } = await stripe.creditNotes.create({ invoice, amount: 2000 });
    expect(note).toMatchObject({ type: 'pre_payment', number: 'ADA-0001-CN-01' });
    expect((await current()).amount_remaining).toBe(3000);
    await refused(stripe.invoices.voidInvoice(invoice), /void the credit notes/);
    await stripe.creditNotes.update(id, { memo: 'Mistake' });
    await stripe.creditNotes.voidCreditNote(id);
    expect(await stripe.creditNotes.retrieve(id)).toMatchObject({ status: 'void', memo: 'Mistake' });
    await refused(stripe.creditNotes.voidCreditNote(id), /already been voided/);
    const whole = await stripe.creditNotes.create({ invoice, amount: 5000 });
    expect(await current()).toMatchObject({ status: 'paid', amount_paid: 0 });
    await refused(stripe.creditNotes.voidCreditNote(whole.id), /invoice is open/);
    expect(idsOf(await stripe.creditNotes.list({ invoice }))).toEqual([whole.id, id]);
  });

  it('leave only the rest to be charged', async () => {
    const { stripe, id: invoice, rows } = await drafted();
    await stripe.invoices.finalizeInvoice(invoice);
    await stripe.creditNotes.create({ invoice, amount: 2000 });
    await stripe.invoices.pay(invoice);
    expect(rows('charges')).toMatchObject([{ amount: 3000 }]);
  });

  it('give back a paid invoice as a refund or credit, and never more than it came to', async () => {
    const { stripe, id: invoice, rows } = await drafted();
    await stripe.invoices.pay(invoice);
    await refused(stripe.creditNotes.create({ invoice, amount: 1000 }), /must equal/);
    const terms = { invoice, amount: 1000, refund_amount: 600, credit_amount: 400 };
    expect((await stripe.creditNotes.preview(terms)).post_payment_amount).toBe(1000);
    expect(rows('refunds')).toEqual([]);
    await stripe.creditNotes.create(terms);
    expect([rows('refunds')[0].amount, (await stripe.customers.retrieve('cus_1')).balance]).toEqual([600, -400]);

    const { id: refund } = await stripe.refunds.create({ charge: rows('charges')[0].id, amount: 3000 });
    await refused(stripe.creditNotes.create({ invoice, amount: 1001, credit_amount: 1001 }), /\(\$10\.00\)/);
    const link = () => stripe.creditNotes.create({ invoice, amount: 3000, refunds: [{ refund }] });
    expect((await link()).refunds).toMatchObject([{ refund, amount_refunded: 3000 }]);
    await refused(link(), /less left to link/);
  });

  it('credit lines net of their discounts', async () => {
    const { stripe, id: invoice } = await drafted({ discounts: [{ coupon: 'TEN' }] });
    const [{ id: invoice_line_item }] = (await stripe.invoices.finalizeInvoice(invoice)).lines.data;
    const lines = [
      { type: 'invoice_line_item', invoice_line_item, amount: 3000 },
      { type: 'custom_line_item', description: 'Sorry', unit_amount: 100, quantity: 2 },
    ];
    expect((await stripe.creditNotes.listPreviewLineItems({ invoice, lines })).data).toHaveLength(2);
    const note = await stripe.creditNotes.create({ invoice, lines });
    expect(note).toMatchObject({ subtotal: 3200, total: 2900 });
    expect((await stripe.creditNotes.listLineItems(note.id)).data.map(({ amount }) => amount)).toEqual([3000, 200]);
    await refused(stripe.creditNotes.create({ invoice, lines }), /Only \$20\.00/);
  });
});
