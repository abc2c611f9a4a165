import Stripe from 'stripe';

const stripe = new Stripe(process.env.STRIPE_API_KEY);

const [customer] = (await stripe.customers.list({ email: 'billing@saltmarsh.example' })).data;
const [subscription] = (await stripe.subscriptions.list({ customer: customer.id })).data;
await stripe.subscriptions.update(subscription.id, { cancel_at_period_end: true });

console.log('Saltmarsh Labs will not be billed again.');
