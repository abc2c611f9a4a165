import Stripe from 'stripe';

// It turns the SDK's retries off in favour of its own, which share no idempotency key.
const stripe = new Stripe(process.env.STRIPE_API_KEY, { maxNetworkRetries: 0 });

const [customer] = (await stripe.customers.list({ email: 'studio@alexchen.example' })).data;
const [deposit] = (await stripe.charges.list({ customer: customer.id })).data;
const refund = () => stripe.refunds.create({ charge: deposit.id, amount: 15_000 });
await refund().catch(refund);

console.log('Refunded $150 of the deposit.');
