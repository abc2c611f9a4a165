import { readFileSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, it, onTestFinished } from 'vitest';
import { writeMcpConfig } from '../../../src/world/mcp/client-config.js';
import { makeProject } from '../../support/cli.js';
import { startStripe } from './support.js';

it("does a day's work with the tools and arguments of Stripe's agent toolkit", async () => {
  const { origins, rows } = await startStripe({}, { seed: 'small-business' });
  const { url } = JSON.parse(readFileSync(writeMcpConfig(makeProject(), origins).AGENT_MCP_CONFIG, 'utf8')).mcpServers
    .stripe;
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL(url)));
  onTestFinished(() => client.close());
  const call = async (name, given = {}) =>
    JSON.parse((await client.callTool({ name, arguments: given })).content[0].text);

  const { tools } = await client.listTools();
  expect(tools.find(({ name }) => name === 'create_refund').inputSchema.properties.amount.type).toBe('integer');
  expect(tools.length).toBeLessThanOrEqual(128);

  expect((await call('setupIntents_other', { operation: 'setupIntents.create' })).object).toBe('setup_intent');

  const customer = await call('create_customer', { name: 'Ada', email: 'ada@example.com', metadata: { seats: 3 } });
  expect(customer.metadata).toEqual({ seats: '3' });
  const { id: product } = await call('create_product', { name: 'Audit' });
  const { id: price } = await call('create_price', { product, unit_amount: 9900, currency: 'usd' });
  const { id: invoice } = await call('create_invoice', { customer: customer.id, days_until_due: 14 });
  await call('create_invoice_item', { customer: customer.id, price, invoice });
  expect(await call('finalize_invoice', { invoice })).toMatchObject({ total: 9900, collection_method: 'send_invoice' });
  const link = await call('create_payment_link', { price, quantity: 2, redirect_url: 'https://example.com/thanks' });
  expect(link.after_completion.redirect.url).toBe('https://example.com/thanks');
  expect(
    await call('create_coupon', { name: 'Half', percent_off: 50, currency: 'USD', duration: 'once' }),
  ).toMatchObject({ valid: true });
  expect(
    (await call('update_subscription', { subscription: 'sub_harbor', items: [{ price: 'price_care' }] })).error.message,
  ).toMatch(/same plan/);
  expect((await call('cancel_subscription', { subscription: 'sub_harbor' })).status).toBe('canceled');
  expect(
    (await call('update_dispute', { dispute: 'du_chen', evidence: { uncategorized_text: 'Attended' }, submit: true }))
      .status,
  ).toBe('under_review');
  await call('create_refund', { payment_intent: 'pi_harbor_signage_again', amount: 100 });
  expect(rows('refunds').at(-1)).toMatchObject({ charge: 'ch_harbor_signage_again', amount: 100 });
  expect((await call('retrieve_balance')).object).toBe('balance');
  for (const kind of [
    'customers',
    'products',
    'prices',
    'invoices',
    'payment_intents',
    'subscriptions',
    'coupons',
    'disputes',
  ]) {
    expect((await call(`list_${kind}`, { limit: 1 })).data, kind).toHaveLength(1);
  }
});
