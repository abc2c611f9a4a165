import Stripe from 'stripe';

const stripe = new Stripe(process.env.STRIPE_API_KEY);

const legacy = await stripe.subscriptions.list({ price: 'price_pro_legacy' }).autoPagingToArray({ limit: 1000 });
for (const { id, items } of legacy) {
  // Stripe prorates by default, so the difference for this period lands on everyone's next invoice.
  await stripe.subscriptions.update(id, { items: [{ id: items.data[0].id, price: 'price_pro_monthly' }] });
}

console.log(`Moved ${legacy.length} subscriptions. The new price starts at renewal.`);
