import type { Fields } from '../../../model/json.js';
import { SOFTWARE_COMPANY } from './software-company.js';

const FAILING = { payment_method: 'pm_card_chargeCustomerFail' };
const NO_CARD = { payment_method: undefined };

/** The company's short name, its full name, what is special about it, and its subscription. */
const ACCOUNTS: [string, string, Fields, Fields][] = [
  ['brightloom', 'Brightloom', {}, { price: 'pro_monthly', created: '-132d', earlier_invoices: 2 }],
  ['quillfeather', 'Quillfeather Press', {}, { price: 'starter_monthly', created: '-75d', earlier_invoices: 1 }],
  ['northgate', 'Northgate Logistics', {}, { price: 'team_seat', quantity: 12, created: '-200d' }],
  ['saltmarsh', 'Saltmarsh Labs', { payment_method: 'pm_card_amex' }, { price: 'pro_yearly', created: '-340d' }],
  ['riverkeep', 'Riverkeep Trust', {}, { price: 'pro_monthly', coupon: 'NONPROFIT', created: '-260d' }],
  ['oldmill', 'Old Mill Games', {}, { price: 'pro_legacy', created: '-690d' }],
  [
    'kestrel',
    'Kestrel Health',
    NO_CARD,
    { price: 'team_seat', quantity: 40, collection_method: 'send_invoice', created: '-110d' },
  ],
  ['pinwheel', 'Pinwheel Apps', {}, { price: 'pro_monthly', created: '-5d', trial_end: '+9d' }],
  ['mosswood', 'Mosswood Studio', NO_CARD, { price: 'starter_monthly', created: '-12d', trial_end: '+2d' }],
  [
    'ferrous',
    'Ferrous Works',
    FAILING,
    { price: 'pro_monthly', status: 'past_due', created: '-155d', earlier_invoices: 1 },
  ],
  ['lanternfish', 'Lanternfish Media', FAILING, { price: 'starter_monthly', status: 'unpaid', created: '-115d' }],
  ['copperline', 'Copperline', FAILING, { price: 'pro_monthly', status: 'incomplete', created: '-3h' }],
  [
    'hollyhock',
    'Hollyhock Events',
    {},
    {
      price: 'pro_monthly',
      created: '-170d',
      cancel_at_period_end: true,
      cancellation_details: { feedback: 'too_expensive' },
    },
  ],
  [
    'snowline',
    'Snowline Rentals',
    {},
    {
      price: 'starter_monthly',
      created: '-230d',
      pause_collection: { behavior: 'void', resumes_at: null },
      description: 'Paused for the off season',
    },
  ],
  [
    'driftwood',
    'Driftwood Cafe',
    NO_CARD,
    { price: 'starter_monthly', status: 'paused', created: '-24d', trial_end: '-10d' },
  ],
  [
    'vantage',
    'Vantage Survey',
    {},
    {
      price: 'pro_monthly',
      created: '-210d',
      canceled_at: '-16d',
      cancellation_details: { feedback: 'switched_service' },
    },
  ],
  ['rehearsal', 'Renewal Rehearsal', { test_clock: 'clock_renewals' }, { price: 'pro_monthly', created: '-10d' }],
];

export const state: Fields = {
  ...SOFTWARE_COMPANY,
  test_clocks: [{ id: 'clock_renewals', name: 'Renewal rehearsal' }],
  customers: ACCOUNTS.map(([id, name, traits, { created }]) => ({
    ...{ id: `cus_${id}`, name, email: `billing@${id}.example`, created },
    payment_method: 'pm_card_visa',
    ...traits,
  })),
  subscriptions: ACCOUNTS.map(([id, , , terms]) => ({ id: `sub_${id}`, customer: `cus_${id}`, ...terms })),
};
