import * as z from 'zod';
import { Gap } from '../../../world/exchange.js';
import { checkExclusive, invalid } from '../api/errors.js';
import * as param from '../api/params.js';
import { usableCard } from '../payments/cards.js';
import { type Books, find } from '../records/books.js';
import { createFromData, paymentMethodData } from './payment-methods.js';

/** How payment and setup intents are told which card to use. */
export const methodChoice = () => ({
  payment_method: param.text(),
  payment_method_data: paymentMethodData(),
  payment_method_types: z.array(param.word()),
  allowed_payment_method_types: z.array(param.word()),
});

export const automaticMethods = () =>
  param.fields({ allow_redirects: z.enum(['always', 'never']) }, { enabled: param.flag() });

export const confirmation = () => ({ return_url: param.url(), use_stripe_sdk: param.flag() });

export type MethodChoice = param.Values<ReturnType<typeof methodChoice>>;

export interface ChosenMethod {
  payment_method?: string | null;
  payment_method_types?: string[];
  allowed_payment_method_types?: string[];
}

/** Checks the customer and the card, and makes the card if it was given as data or as a test id. */
export function chooseMethod(books: Books, input: MethodChoice, customer: string | null): ChosenMethod {
  const { payment_method: id, payment_method_data: data, allowed_payment_method_types } = input;
  checkExclusive({ payment_method: id, payment_method_data: data });
  if (customer) find(books, 'customers', customer, 'customer');
  const types = input.payment_method_types ?? allowed_payment_method_types;
  checkTakesCards(types);
  const payment_method = data ? createFromData(books, data).id : id && usableCard(books, id, customer).id;
  return { payment_method, payment_method_types: types, allowed_payment_method_types };
}

export function checkTakesCards(types: string[] | null | undefined): void {
  if (types && !types.includes('card')) throw new Gap(`payments by ${types.join(' or ')}`);
}

/** Refuses, on an intent that is only being created, the parameters that belong to confirming it. */
export function checkConfirming(confirm: boolean | undefined, parameters: Record<string, unknown>): void {
  const name = Object.keys(parameters).find((key) => parameters[key] !== undefined);
  if (confirm || !name) return;
  throw invalid(
    `The parameter \`${name}\` cannot be passed when creating an intent unless \`confirm\` is set to true.`,
    { param: name },
  );
}
