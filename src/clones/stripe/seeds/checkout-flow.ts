import type { Fields } from '../../../model/json.js';

function order(number: number, status: string, created: string, buyer: Fields, lines: Record<string, number>): Fields {
  return {
    id: `cs_test_order${number}`,
    status,
    created,
    ...buyer,
    client_reference_id: `order-${number}`,
    metadata: { order: String(number) },
    line_items: Object.entries(lines).map(([price, quantity]) => ({ price, quantity })),
    success_url: 'https://shop.emberroast.example/thanks?session={CHECKOUT_SESSION_ID}',
    cancel_url: 'https://shop.emberroast.example/cart',
  };
}

export const state: Fields = {
  accounts: [{ name: 'Ember Roast', email: 'orders@emberroast.example' }],
  customers: [
    {
      id: 'cus_nadia',
      name: 'Nadia Haddad',
      email: 'nadia.haddad@example.com',
      payment_method: 'pm_card_visa',
      created: '-140d',
    },
    {
      id: 'cus_tom',
      name: 'Tom Becker',
      email: 'tom.becker@example.com',
      payment_method: 'pm_card_mastercard',
      created: '-75d',
    },
    { id: 'cus_yuki', name: 'Yuki Mori', email: 'yuki.mori@example.com', created: '-26d' },
    {
      id: 'cus_corner',
      name: 'Corner Cafe',
      email: 'owner@cornercafe.example',
      payment_method: 'pm_card_amex',
      metadata: { tier: 'wholesale' },
      created: '-200d',
    },
    { id: 'cus_luis', name: 'Luis Ortega', email: 'luis.ortega@example.com', created: '-2d' },
  ],
  products: [
    { id: 'prod_house', name: 'House Blend, 12 oz', shippable: true, default_price: 'price_house', created: '-240d' },
    { id: 'prod_guji', name: 'Ethiopia Guji, 12 oz', shippable: true, default_price: 'price_guji', created: '-90d' },
    { id: 'prod_grinder', name: 'Hand grinder', shippable: true, default_price: 'price_grinder', created: '-180d' },
    {
      id: 'prod_club',
      name: 'Coffee Club',
      description: 'Two bags every month',
      default_price: 'price_club',
      created: '-160d',
    },
    { id: 'prod_winter', name: 'Winter Blend, 12 oz', shippable: true, active: false, created: '-130d' },
  ],
  prices: [
    { id: 'price_house', product: 'prod_house', unit_amount: 1800, lookup_key: 'house_12oz', created: '-240d' },
    { id: 'price_guji', product: 'prod_guji', unit_amount: 2400, lookup_key: 'guji_12oz', created: '-90d' },
    { id: 'price_grinder', product: 'prod_grinder', unit_amount: 8900, lookup_key: 'grinder', created: '-180d' },
    {
      id: 'price_club',
      product: 'prod_club',
      unit_amount: 3400,
      recurring: { interval: 'month' },
      lookup_key: 'club_monthly',
      created: '-160d',
    },
    { id: 'price_winter', product: 'prod_winter', unit_amount: 2000, active: false, created: '-130d' },
  ],
  coupons: [
    { id: 'WELCOME15', name: 'First order', percent_off: 15, created: '-160d' },
    { id: 'HOLIDAY5', name: 'Holiday sale', amount_off: 500, redeem_by: '-40d', created: '-70d' },
  ],
  promotion_codes: [
    {
      id: 'promo_welcome',
      code: 'HELLO15',
      coupon: 'WELCOME15',
      restrictions: { first_time_transaction: true },
      created: '-160d',
    },
    { id: 'promo_holiday', code: 'COZY', coupon: 'HOLIDAY5', expires_at: '-40d', created: '-70d' },
  ],
  payment_links: [
    { id: 'plink_club', line_items: [{ price: 'price_club' }], allow_promotion_codes: true, created: '-150d' },
    { id: 'plink_starter', line_items: [{ price: 'price_grinder' }, { price: 'price_house' }], created: '-60d' },
  ],
  checkout_sessions: [
    order(2101, 'complete', '-25d', { customer: 'cus_yuki', coupon: 'WELCOME15' }, { price_grinder: 1, price_guji: 1 }),
    order(2102, 'complete', '-18d', { customer: 'cus_tom' }, { price_club: 1 }),
    order(2103, 'complete', '-12d', { customer: 'cus_nadia' }, { price_house: 2 }),
    order(2104, 'expired', '-6d', { customer_email: 'erin.walsh@example.com' }, { price_grinder: 1 }),
    order(2105, 'complete', '-3d', { customer_email: 'guest.buyer@example.com' }, { price_guji: 3 }),
    order(2106, 'complete', '-20h', { customer: 'cus_nadia' }, { price_house: 1, price_guji: 1 }),
    order(2107, 'open', '-2h', { customer: 'cus_luis' }, { price_house: 2, price_grinder: 1 }),
  ],
  payment_intents: [
    {
      id: 'pi_wholesale',
      customer: 'cus_corner',
      amount: 43_200,
      status: 'requires_capture',
      description: 'Wholesale order, captured on dispatch',
      metadata: { order: '2108' },
      created: '-1d',
    },
    {
      id: 'pi_declined',
      customer: 'cus_luis',
      amount: 12_500,
      status: 'requires_payment_method',
      payment_method: 'pm_card_chargeDeclinedInsufficientFunds',
      metadata: { order: '2109' },
      created: '-5h',
    },
    {
      id: 'pi_authenticating',
      customer: 'cus_yuki',
      amount: 4800,
      status: 'requires_action',
      metadata: { order: '2110' },
      created: '-40m',
    },
  ],
};
