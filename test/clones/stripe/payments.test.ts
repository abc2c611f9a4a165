import { describe, expect, it } from 'vitest';
import { customerWithCard, eventTypes, idsOf, pay, refused, startStripe } from './support.js';

const CARD = { number: '4242 4242 4242 4242', exp_month: 4, exp_year: 2030, cvc: '123' };

describe('customers', () => {
  it('are created, changed, found and deleted', async () => {
    const { stripe, rows } = await startStripe();
    const { id } = await stripe.customers.create({
      email: 'ada@example.com',
      address: { city: 'Leeds', country: 'GB' },
    });
    await stripe.customers.create({ email: 'Ada@example.com' });
    await stripe.customers.update(id, { name: 'Ada', address: { city: 'York' } });
    expect(await stripe.customers.retrieve(id)).toMatchObject({
      name: 'Ada',
      address: { city: 'York', country: 'GB', line1: null },
    });
    expect(idsOf(await stripe.customers.list({ email: 'ada@example.com' }))).toEqual([id]);

    await stripe.customers.del(id);
    expect(await stripe.customers.retrieve(id)).toEqual({ id, object: 'customer', deleted: true });
    await refused(stripe.customers.update(id, { name: 'Back' }), {
      statusCode: 404,
      code: 'resource_missing',
    });
    expect(rows('customers')).toHaveLength(1);
  });

  it('keep a ledger of their credit', async () => {
    const { stripe } = await startStripe();
    const { id } = await stripe.customers.create({ balance: -100 });
    const entry = await stripe.customers.createBalanceTransaction(id, { amount: -400, currency: 'usd' });
    await stripe.customers.updateBalanceTransaction(id, entry.id, { description: 'Outage' });
    expect(await stripe.customers.retrieveBalanceTransaction(id, entry.id)).toMatchObject({
      ending_balance: -500,
      description: 'Outage',
    });
    expect((await stripe.customers.update(id, { balance: 0 })).balance).toBe(0);
    expect((await stripe.customers.listBalanceTransactions(id)).data.map(({ amount }) => amount)).toEqual([
      500, -400, -100,
    ]);
    await refused(stripe.customers.retrieveBalanceTransaction((await stripe.customers.create()).id, entry.id), {
      statusCode: 404,
    });
  });
});

describe('payment methods', () => {
  it('are attached, changed, listed and detached for good', async () => {
    const { stripe } = await startStripe({ customers: [{ id: 'cus_1' }, { id: 'cus_2' }] });
    const { id } = await stripe.paymentMethods.create({ type: 'card', card: CARD, billing_details: { name: 'Ada' } });
    const makeDefault = () => stripe.customers.update('cus_1', { invoice_settings: { default_payment_method: id } });
    await refused(makeDefault(), /must be attached to the customer/);
    await stripe.paymentMethods.attach(id, { customer: 'cus_1' });
    await makeDefault();
    await stripe.paymentMethods.update(id, { card: { exp_year: 2031 }, billing_details: { phone: '1' } });
    expect(await stripe.customers.retrievePaymentMethod('cus_1', id)).toMatchObject({
      card: { last4: '4242', exp_month: 4, exp_year: 2031 },
      billing_details: { name: 'Ada', phone: '1' },
    });
    expect(idsOf(await stripe.paymentMethods.list({ customer: 'cus_1', type: 'card' }))).toEqual([id]);
    expect(idsOf(await stripe.customers.listPaymentMethods('cus_2'))).toEqual([]);
    await refused(stripe.customers.retrievePaymentMethod('cus_2', id), { statusCode: 404 });
    await refused(stripe.paymentMethods.attach(id, { customer: 'cus_2' }), /already been attached/);
    await refused(pay(stripe, 900, { payment_method: id, customer: 'cus_2' }), /does not belong to the Customer/);
    await refused(pay(stripe, 900, { payment_method: id }), /include the Customer/);

    await stripe.paymentMethods.detach(id);
    expect((await stripe.paymentMethods.retrieve(id)).customer).toBeNull();
    expect((await stripe.customers.retrieve('cus_1')).invoice_settings.default_payment_method).toBeNull();
    await refused(stripe.paymentMethods.detach(id), /not attached/);
    await refused(stripe.paymentMethods.attach(id, { customer: 'cus_1' }), /may not be used again/);
  });

  it('refuses bad card data, a card that the bank declines, and a second use of an unsaved card', async () => {
    const { stripe } = await startStripe({ customers: [{ id: 'cus_1' }] });
    const create = (card) => stripe.paymentMethods.create({ type: 'card', card: { ...CARD, ...card } });
    await refused(create({ number: '4242424242424241' }), { type: 'StripeCardError', code: 'incorrect_number' });
    await refused(create({ exp_month: 13 }), { code: 'invalid_expiry_month' });
    await refused(create({ exp_month: 2, exp_year: 2027 }), { code: 'invalid_expiry_month' });
    await refused(create({ exp_year: 2026 }), { code: 'invalid_expiry_year' });
    await refused(create({ cvc: '99' }), { code: 'invalid_cvc' });
    await refused(stripe.paymentMethods.attach('pm_card_chargeDeclined', { customer: 'cus_1' }), {
      code: 'card_declined',
    });
    await refused(stripe.paymentMethods.attach('pm_card_madeUp', { customer: 'cus_1' }), { code: 'resource_missing' });
    const { id } = await create({});
    await pay(stripe, 900, { payment_method: id });
    await refused(pay(stripe, 900, { payment_method: id }), /may not be used again/);
  });
});

describe('payment intents', () => {
  it('go from needing a card to paid, and no further', async () => {
    const { stripe, rows } = await startStripe();
    const { id, status, client_secret } = await stripe.paymentIntents.create({
      amount: 900,
      currency: 'usd',
      metadata: { order: '1' },
    });
    expect(status).toBe('requires_payment_method');
    await refused(stripe.paymentIntents.confirm(id), /missing a payment method/);
    await refused(stripe.paymentIntents.capture(id), { code: 'payment_intent_unexpected_state' });
    const updated = await stripe.paymentIntents.update(id, { amount: 1200, payment_method: 'pm_card_mastercard' });
    expect(updated.status).toBe('requires_confirmation');
    expect(await stripe.paymentIntents.confirm(id)).toMatchObject({ status: 'succeeded', amount_received: 1200 });
    expect(rows('charges')).toMatchObject([{ amount: 1200, paid: true, payment_intent: id, metadata: { order: '1' } }]);

    await refused(stripe.paymentIntents.confirm(id), { code: 'payment_intent_unexpected_state' });
    await refused(stripe.paymentIntents.cancel(id), /status of succeeded/);
    await refused(stripe.paymentIntents.update(id, { amount: 100 }), { code: 'payment_intent_unexpected_state' });
    await stripe.paymentIntents.update(id, { description: 'Still editable' });
    expect((await stripe.paymentIntents.retrieve(id, { client_secret })).description).toBe('Still editable');
    await refused(stripe.paymentIntents.retrieve(id, { client_secret: 'wrong' }), /does not match/);
    await refused(stripe.paymentIntents.create({ amount: 900, currency: 'usd', off_session: true }), {
      param: 'off_session',
    });
    await refused(
      pay(stripe, 900, { payment_method_types: ['card'], automatic_payment_methods: { enabled: true } }),
      /only specify one/,
    );
  });

  it.each([
    ['pm_card_chargeDeclined', 'card_declined', 'generic_decline'],
    ['pm_card_visa_chargeDeclinedInsufficientFunds', 'card_declined', 'insufficient_funds'],
    ['pm_card_visa_chargeDeclinedStolenCard', 'card_declined', 'stolen_card'],
    ['pm_card_chargeDeclinedExpiredCard', 'expired_card', 'expired_card'],
    ['pm_card_chargeDeclinedIncorrectCvc', 'incorrect_cvc', 'incorrect_cvc'],
    ['pm_card_radarBlock', 'card_declined', 'fraudulent'],
  ])('%s declines, keeps its failed charge, and lets another card pay', async (payment_method, code, decline_code) => {
    const { stripe, rows } = await startStripe();
    const error = await refused(pay(stripe, 900, { payment_method }), { type: 'StripeCardError', code, decline_code });
    expect(error.payment_intent).toMatchObject({ status: 'requires_payment_method', last_payment_error: { code } });
    expect(rows('charges')).toMatchObject([{ id: error.charge, status: 'failed', failure_code: code }]);
    expect(await eventTypes(stripe)).toEqual([
      'payment_intent.created',
      'charge.failed',
      'payment_intent.payment_failed',
    ]);
    expect(rows('balance_transactions')).toEqual([]);
    const paid = await stripe.paymentIntents.confirm(error.payment_intent.id, { payment_method: 'pm_card_visa' });
    expect(paid).toMatchObject({ status: 'succeeded', last_payment_error: null });
  });

  it('hold money, then capture part of it or release it', async () => {
    const { stripe, rows } = await startStripe();
    const hold = () => pay(stripe, 1000, { capture_method: 'manual' });
    const { id, latest_charge, ...held } = await hold();
    expect(held).toMatchObject({ status: 'requires_capture', amount_capturable: 1000 });
    expect(rows('balance_transactions')).toEqual([]);
    await refused(stripe.paymentIntents.capture(id, { amount_to_capture: 1001 }), { code: 'amount_too_large' });
    await refused(stripe.paymentIntents.capture(id, { final_capture: false }), /multicapture/);
    await refused(stripe.charges.capture(latest_charge), /capture the PaymentIntent/);
    expect(await stripe.paymentIntents.capture(id, { amount_to_capture: 600 })).toMatchObject({
      status: 'succeeded',
      amount_received: 600,
    });
    expect((await stripe.refunds.create({ payment_intent: id })).amount).toBe(600);

    const canceled = await stripe.paymentIntents.cancel((await hold()).id, { cancellation_reason: 'abandoned' });
    expect(canceled).toMatchObject({ status: 'canceled', amount_capturable: 0, cancellation_reason: 'abandoned' });
    await refused(stripe.paymentIntents.capture(canceled.id), /status of canceled/);
  });

  it('wait for 3D Secure on session, and decline off session until the card is set up', async () => {
    const { stripe, send } = await startStripe();
    const { id: customer, invoice_settings } = await customerWithCard(stripe, 'pm_card_authenticationRequiredOnSetup');
    const card = { customer, payment_method: invoice_settings.default_payment_method };
    const authenticate = (id, form?) => send('POST', `/v1/payment_pages/${id}/authenticate`, form);
    await refused(pay(stripe, 900, { ...card, off_session: true }), { code: 'authentication_required' });
    await refused(pay(stripe, 900, { ...card, error_on_requires_action: true }), { code: 'authentication_required' });

    const failing = await pay(stripe, 900, { ...card, return_url: 'https://shop.example/back' });
    expect(failing).toMatchObject({ status: 'requires_action', next_action: { type: 'redirect_to_url' } });
    expect((await authenticate(failing.id, 'outcome=fail')).body.last_payment_error.code).toBe(
      'payment_intent_authentication_failure',
    );
    expect((await authenticate(failing.id)).status).toBe(400);

    const passing = await pay(stripe, 900, { ...card, setup_future_usage: 'off_session' });
    expect((await authenticate(passing.id)).body.status).toBe('succeeded');
    expect((await pay(stripe, 900, { ...card, off_session: true })).status).toBe('succeeded');
    expect((await stripe.paymentIntents.list({ customer })).data).toHaveLength(5);
  });
});

describe('setup intents', () => {
  it('save a card, after a decline or an authentication', async () => {
    const { stripe, send } = await startStripe({ customers: [{ id: 'cus_1' }] });
    const { id } = await stripe.setupIntents.create({ customer: 'cus_1' });
    await refused(stripe.setupIntents.confirm(id), /missing a payment method/);
    const error = await refused(stripe.setupIntents.confirm(id, { payment_method: 'pm_card_chargeDeclined' }), {
      code: 'card_declined',
    });
    expect(error.setup_intent.status).toBe('requires_payment_method');
    expect((await stripe.setupIntents.update(id, { payment_method: 'pm_card_threeDSecure2Required' })).status).toBe(
      'requires_confirmation',
    );
    expect((await stripe.setupIntents.confirm(id)).status).toBe('requires_action');
    await send('POST', `/v1/payment_pages/${id}/authenticate`);
    const done = await stripe.setupIntents.retrieve(id);
    expect(done.status).toBe('succeeded');
    expect(idsOf(await stripe.customers.listPaymentMethods('cus_1'))).toEqual([done.payment_method]);
    await refused(stripe.setupIntents.cancel(id), { code: 'setup_intent_unexpected_state' });

    const other = await stripe.setupIntents.create();
    expect((await stripe.setupIntents.cancel(other.id)).status).toBe('canceled');
    expect(idsOf(await stripe.setupIntents.list({ customer: 'cus_1' }))).toEqual([id]);
  });
});

describe('charges, tokens and sources', () => {
  const money = { amount: 900, currency: 'usd' };

  it('charge a token once, and no payment method', async () => {
    const { stripe } = await startStripe();
    const { id: source } = await stripe.tokens.create({ card: CARD });
    const charge = await stripe.charges.create({ ...money, source });
    expect(charge).toMatchObject({ status: 'succeeded', source: { object: 'card', brand: 'Visa', exp_year: 2030 } });
    expect((await stripe.tokens.retrieve(source)).used).toBe(true);
    await refused(stripe.charges.create({ ...money, source }), { code: 'token_already_used' });
    await refused(stripe.charges.create({ ...money, source: 'pm_card_visa' }), /Payment Intents API/);
    await refused(stripe.charges.create(money), /source or customer/);
    await stripe.charges.update(charge.id, { description: 'Noted', fraud_details: { user_report: 'safe' } });
    expect(await stripe.charges.retrieve(charge.id)).toMatchObject({
      description: 'Noted',
      fraud_details: { user_report: 'safe' },
    });
  });

  it("charge a customer's default source", async () => {
    const { stripe } = await startStripe();
    const { id: customer, default_source: first } = await stripe.customers.create({ source: 'tok_visa' });
    const second = await stripe.customers.createSource(customer, { source: 'tok_amex' });
    expect(idsOf(await stripe.customers.listSources(customer))).toEqual([second.id, first]);
    await stripe.customers.deleteSource(customer, first);
    expect((await stripe.customers.retrieveSource(customer, second.id)).brand).toBe('American Express');
    const charge = await stripe.charges.create({ ...money, customer });
    expect(charge.source.id).toBe(second.id);
    await refused(stripe.charges.create({ ...money, customer, source: 'tok_visa' }), /does not have a linked source/);
    await refused(stripe.charges.create({ ...money, customer: (await customerWithCard(stripe)).id }), /no active card/);
    await refused(
      stripe.charges.update(charge.id, { customer: (await stripe.customers.create()).id }),
      /already belongs/,
    );
  });

  it('are captured once, or released whole', async () => {
    const { stripe } = await startStripe();
    const hold = async () => (await stripe.charges.create({ ...money, source: 'tok_visa', capture: false })).id;
    const [captured, released] = [await hold(), await hold()];
    await refused(stripe.charges.capture(captured, { amount: 901 }), { code: 'amount_too_large' });
    expect(await stripe.charges.capture(captured, { amount: 500 })).toMatchObject({
      captured: true,
      amount_captured: 500,
    });
    await refused(stripe.charges.capture(captured), { code: 'charge_already_captured' });
    await refused(stripe.refunds.create({ charge: released, amount: 1 }), /cannot partially refund/);
    expect((await stripe.refunds.create({ charge: released })).balance_transaction).toBeNull();
    await refused(stripe.charges.capture(released), { code: 'charge_already_refunded' });
  });
});

describe('disputes', () => {
  async function disputed(payment_method = 'pm_card_createDispute') {
    const started = await startStripe();
    const intent = await pay(started.stripe, 5000, { payment_method });
    const [dispute] = (await started.stripe.disputes.list({ payment_intent: intent.id })).data;
    return { ...started, dispute };
  }

  it('take the money and a fee, block refunds, and give both back when won', async () => {
    const { stripe, dispute } = await disputed();
    expect(dispute).toMatchObject({ status: 'needs_response', balance_transactions: [{ amount: -5000, net: -6500 }] });
    await refused(stripe.refunds.create({ charge: dispute.charge }), { code: 'charge_disputed' });
    const staged = await stripe.disputes.update(dispute.id, {
      evidence: { uncategorized_text: 'winning_evidence' },
      submit: false,
    });
    expect(staged).toMatchObject({
      status: 'needs_response',
      evidence_details: { has_evidence: true, submission_count: 0 },
    });
    await stripe.disputes.update(dispute.id, { submit: true });
    expect(await stripe.disputes.retrieve(dispute.id)).toMatchObject({
      status: 'won',
      balance_transactions: [{}, { net: 6500 }],
    });
    await refused(stripe.disputes.close(dispute.id), /already closed/);
  });

  it('take evidence once, and can be given up', async () => {
    const { stripe, dispute } = await disputed();
    const answer = () => stripe.disputes.update(dispute.id, { evidence: { customer_name: 'Ada' } });
    expect((await answer()).status).toBe('under_review');
    await refused(answer(), /already been submitted/);
    expect((await stripe.disputes.close(dispute.id)).status).toBe('lost');
  });

  it('take no money as an inquiry, until it is escalated', async () => {
    const { stripe, dispute } = await disputed('pm_card_createDisputeInquiry');
    expect(dispute).toMatchObject({
      status: 'warning_needs_response',
      is_charge_refundable: true,
      balance_transactions: [],
    });
    const escalated = await stripe.disputes.update(dispute.id, {
      evidence: { uncategorized_text: 'escalate_inquiry_evidence' },
    });
    expect(escalated).toMatchObject({ status: 'needs_response', balance_transactions: [{ amount: -5000 }] });
  });
});

describe('the account', () => {
  it('has a balance that payouts draw on once it has settled', async () => {
    const { stripe } = await startStripe({
      accounts: [{ name: 'Teapot' }],
      charges: [{ id: 'ch_old', amount: 10_000, created: '-9d' }],
    });
    expect((await stripe.accounts.retrieveCurrent()).business_profile.name).toBe('Teapot');
    await pay(stripe, 2000);
    expect(await stripe.balance.retrieve()).toMatchObject({
      available: [{ amount: 9680 }],
      pending: [{ amount: 1912 }],
    });
    const [{ id: transaction }] = (await stripe.balanceTransactions.list({ source: 'ch_old' })).data;
    expect(await stripe.balanceTransactions.retrieve(transaction)).toMatchObject({ fee: 320, status: 'available' });

    await refused(stripe.payouts.create({ amount: 9681, currency: 'usd' }), { code: 'balance_insufficient' });
    const { id } = await stripe.payouts.create({ amount: 9000, currency: 'usd' });
    await stripe.payouts.update(id, { metadata: { batch: '1' } });
    expect(idsOf(await stripe.payouts.list({ status: 'pending' }))).toEqual([id]);
    expect((await stripe.balance.retrieve()).available[0].amount).toBe(680);
    await stripe.payouts.cancel(id);
    expect(await stripe.payouts.retrieve(id)).toMatchObject({ status: 'canceled', metadata: { batch: '1' } });
    expect((await stripe.balance.retrieve()).available[0].amount).toBe(9680);
    await refused(stripe.payouts.cancel(id), /Only a pending payout/);
  });
});
