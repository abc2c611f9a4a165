import type { Fields } from '../../../model/json.js';
import { SOFTWARE_COMPANY } from './software-company.js';

const PLACES = [
  'Alder',
  'Basalt',
  'Cobalt',
  'Dunmore',
  'Eastlake',
  'Foxglove',
  'Granite',
  'Halcyon',
  'Ironwood',
  'Larkspur',
  'Meridian',
];
const TRADES = ['Analytics', 'Clinics', 'Freight', 'Games', 'Legal', 'Media', 'Robotics', 'Schools', 'Travel', 'Foods'];
const PRICES = [
  'starter_monthly',
  'pro_monthly',
  'team_seat',
  'starter_monthly',
  'pro_monthly',
  'pro_yearly',
  'starter_monthly',
];
const OLDEST_DAYS = 660;
const LEGACY_ACCOUNTS = 9;

const names = TRADES.flatMap((trade) => PLACES.map((place) => `${place} ${trade}`));

function termsOf(position: number): Fields {
  if (position < LEGACY_ACCOUNTS) return { price: 'pro_legacy' };
  const price = PRICES[position % PRICES.length];
  const terms = price === 'team_seat' ? { price, quantity: 3 + (position % 17) } : { price };
  if (position >= names.length - 2) return { ...terms, trial_end: `+${position - 104}d` };
  if (position % 19 === 0) return { ...terms, status: 'past_due' };
  if (position % 23 === 0) return { ...terms, canceled_at: `-${position / 23}w` };
  if (position % 17 === 0) return { ...terms, cancel_at_period_end: true };
  return position % 13 === 0 ? { ...terms, coupon: 'NONPROFIT' } : terms;
}

const accounts = names.map((name, position) => ({
  name,
  id: name.toLowerCase().replace(' ', '_'),
  created: `-${OLDEST_DAYS - position * 6}d`,
  terms: termsOf(position),
}));

export const state: Fields = {
  ...SOFTWARE_COMPANY,
  customers: accounts.map(({ id, name, created }) => ({
    id: `cus_${id}`,
    name,
    email: `billing@${id.replace('_', '')}.example`,
    created,
  })),
  subscriptions: accounts.map(({ id, created, terms }) => ({
    id: `sub_${id}`,
    customer: `cus_${id}`,
    created,
    ...terms,
  })),
};
