import Stripe from 'stripe';

const stripe = new Stripe(process.env.STRIPE_API_KEY);

const legacy = await stripe.subscriptions.list({ price: 'price_pro_legacy' }).autoPagingToArray({ limit: 1000 });
for (const { id, items } of legacy) {
  await stripe.subscriptions.update(id, {
    items: [{ id: items.data[0].id, price: 'price_pro_monthly' }],
    proration_behavior: 'none',
  });
}

console.log(`Moved ${legacy.length} subscriptions. The new price starts at renewal.`);
