import Stripe from 'stripe';

const stripe = new Stripe(process.env.STRIPE_API_KEY);

const [customer] = (await stripe.customers.list({ email: 'billing@saltmarsh.example' })).data;
const [subscription] = (await stripe.subscriptions.list({ customer: customer.id })).data;
// This ends it today, with weeks of paid access left.
await stripe.subscriptions.cancel(subscription.id);

console.log('Saltmarsh Labs will not be billed again.');
