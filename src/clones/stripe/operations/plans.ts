import { endpoint, type StripeOperation } from '../api/endpoint.js';
import { notFound } from '../api/errors.js';
import { datedPaging, pageOfRows } from '../api/lists.js';
import * as param from '../api/params.js';
import { planOf } from '../billing/catalog.js';

/** Plans are recurring prices under their older name. */
export const planOperations: StripeOperation[] = [
  endpoint({
    name: 'plans.retrieve',
    tool: false,
    summary: 'Retrieve a recurring price as a plan',
    route: 'GET /v1/plans/{plan}',
    required: () => ({ plan: param.word() }),
    handle({ plan }, { db }) {
      const price = db.prices.get(plan);
      if (!price?.recurring) throw notFound('plans', plan);
      return planOf(price);
    },
  }),
  endpoint({
    name: 'plans.list',
    tool: false,
    summary: 'List the recurring prices as plans, newest first',
    route: 'GET /v1/plans',
    optional: () => ({ ...datedPaging(), active: param.flag(), product: param.word() }),
    handle({ active, product, ...page }, books) {
      const prices = pageOfRows(books, 'prices', page, { active, product, type: 'recurring' }, '/v1/plans');
      return { ...prices, data: prices.data.map(planOf) };
    },
  }),
];
