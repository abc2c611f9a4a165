import type Stripe from 'stripe';
import { Gap } from '../../../world/exchange.js';
import { endpoint, Resource, type StripeOperation } from '../api/endpoint.js';
import { invalid } from '../api/errors.js';
import { isWithin } from '../api/lists.js';
import * as param from '../api/params.js';
import { cancelPayout, createPayout } from '../payments/payouts.js';
import { accountOf, type Books, change } from '../records/books.js';
import type { Wire } from '../records/types.js';

const transactions = new Resource('balance_transactions', 'balanceTransactions');
const payouts = new Resource('payouts', 'payouts');

function presentAccount(books: Books): object {
  const { name, ...account } = accountOf(books);
  const essentials: Wire<Stripe.Account> = {
    ...account,
    object: 'account',
    charges_enabled: true,
    details_submitted: true,
    payouts_enabled: true,
    type: 'standard',
  };
  return {
    ...essentials,
    business_profile: { name },
    settings: { dashboard: { display_name: name, timezone: 'Etc/UTC' } },
  };
}

export const accountOperations: StripeOperation[] = [
  endpoint({
    name: 'accounts.retrieveCurrent',
    tool: 'get_stripe_account_info',
    summary: 'Retrieve the account',
    route: 'GET /v1/account',
    handle: (_, books) => presentAccount(books),
  }),
  endpoint({
    name: 'accounts.retrieve',
    tool: false,
    summary: 'Retrieve the account by its id',
    route: 'GET /v1/accounts/{account}',
    required: () => ({ account: param.word() }),
    handle({ account }, books) {
      if (account !== accountOf(books).id) throw new Gap('connected accounts');
      return presentAccount(books);
    },
  }),
  endpoint({
    name: 'balance.retrieve',
    tool: 'retrieve_balance',
    summary: "Retrieve the account's balance",
    route: 'GET /v1/balance',
    handle(_, books): Wire<Stripe.Balance> {
      const held = books.db.balances.all().slice();
      const balances =
        held.length > 0 ? held : [{ currency: accountOf(books).default_currency, available: 0, pending: 0 }];
      const funds = (part: 'available' | 'pending'): Stripe.Balance.Available[] =>
        balances.map(({ currency, [part]: amount }) => ({ amount, currency, source_types: { card: amount } }));
      return { object: 'balance', available: funds('available'), livemode: false, pending: funds('pending') };
    },
  }),
  transactions.retrieve(),
  transactions.list({ optional: () => ({ currency: param.currency(), source: param.word(), type: param.word() }) }),
  payouts.create({
    required: () => ({ amount: param.positive(), currency: param.currency() }),
    optional: () => ({
      description: param.text(),
      metadata: param.metadata(),
      statement_descriptor: param.statementDescriptor(),
    }),
    handle(input, books) {
      if (input.amount <= (books.db.balances.get(input.currency)?.available ?? 0)) return createPayout(books, input);
      throw invalid('You have insufficient funds in your Stripe account for this transfer.', {
        code: 'balance_insufficient',
      });
    },
  }),
  payouts.retrieve(),
  payouts.update({
    optional: () => ({ metadata: param.metadata() }),
    handle: (payout, changes, books) => change(books, 'payouts', payout, changes, 'payout.updated'),
  }),
  payouts.list({
    optional: () => ({ status: param.word(), arrival_date: param.range() }),
    filters: ({ status }) => ({ status }),
    test: (payout, { arrival_date }) => isWithin(payout.arrival_date, arrival_date),
  }),
  payouts.on('cancel', 'POST /cancel', {
    handle(payout, _, books) {
      if (payout.status !== 'pending')
        throw invalid(`Only a pending payout can be canceled, and this one is ${payout.status}.`);
      return cancelPayout(books, payout);
    },
  }),
];
