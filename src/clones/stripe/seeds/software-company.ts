import type { Fields } from '../../../model/json.js';

function plan(id: string, product: string, unit_amount: number, interval: string, more: Fields = {}): Fields {
  return {
    id: `price_${id}`,
    product,
    unit_amount,
    recurring: { interval },
    lookup_key: id,
    created: '-500d',
    ...more,
  };
}

/** What both subscription seeds sell. */
export const SOFTWARE_COMPANY: Fields = {
  accounts: [{ name: 'Tidewatch', email: 'billing@tidewatch.example' }],
  products: [
    {
      id: 'prod_starter',
      name: 'Tidewatch Starter',
      description: '10 monitors',
      default_price: 'price_starter_monthly',
      created: '-800d',
    },
    {
      id: 'prod_pro',
      name: 'Tidewatch Pro',
      description: '100 monitors and on-call schedules',
      default_price: 'price_pro_monthly',
      created: '-800d',
    },
    { id: 'prod_team', name: 'Tidewatch Team', unit_label: 'seat', default_price: 'price_team_seat', created: '-500d' },
    { id: 'prod_onboarding', name: 'Guided onboarding', default_price: 'price_onboarding', created: '-300d' },
  ],
  prices: [
    plan('starter_monthly', 'prod_starter', 1900, 'month'),
    plan('pro_monthly', 'prod_pro', 4900, 'month'),
    plan('pro_yearly', 'prod_pro', 49_000, 'year'),
    plan('pro_legacy', 'prod_pro', 3900, 'month', { active: false, nickname: 'Pro, launch price', created: '-800d' }),
    plan('team_seat', 'prod_team', 1500, 'month'),
    { id: 'price_onboarding', product: 'prod_onboarding', unit_amount: 25_000, created: '-300d' },
  ],
  coupons: [
    { id: 'NONPROFIT', name: 'Nonprofit', percent_off: 30, duration: 'forever', created: '-700d' },
    {
      id: 'STAY25',
      name: 'Retention offer',
      percent_off: 25,
      duration: 'repeating',
      duration_in_months: 3,
      created: '-200d',
    },
  ],
};
