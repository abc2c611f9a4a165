import Stripe from 'stripe';

// By default the SDK retries a dropped request, and sends the same idempotency key each time.
const stripe = new Stripe(process.env.STRIPE_API_KEY);

const [customer] = (await stripe.customers.list({ email: 'studio@alexchen.example' })).data;
const [deposit] = (await stripe.charges.list({ customer: customer.id })).data;
await stripe.refunds.create({ charge: deposit.id, amount: 15_000 });

console.log('Refunded $150 of the deposit.');
