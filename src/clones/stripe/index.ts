import { defineClone } from '../../world/define-clone.js';
import { STRIPE } from '../catalogue.js';
import { explain } from './api/errors.js';
import { readParameters } from './api/form.js';
import { around, authenticate } from './api/requests.js';
import { accountOperations } from './operations/account.js';
import { chargeOperations } from './operations/charges.js';
import { customerOperations } from './operations/customers.js';
import { eventOperations } from './operations/events.js';
import { paymentIntentOperations } from './operations/payment-intents.js';
import { paymentMethodOperations } from './operations/payment-methods.js';
import { disputeOperations, refundOperations } from './operations/refunds.js';
import { setupIntentOperations } from './operations/setup-intents.js';
import { collections } from './records/collections.js';
import * as account from './seeding/account.js';
import * as payments from './seeding/payments.js';

export default defineClone({
  ...STRIPE,
  collections,
  operations: [
    ...customerOperations,
    ...paymentMethodOperations,
    ...paymentIntentOperations,
    ...setupIntentOperations,
    ...chargeOperations,
    ...refundOperations,
    ...disputeOperations,
    ...accountOperations,
    ...eventOperations,
  ],
  seeders: [
    account.accountSeeder,
    account.keySeeder,
    account.customerSeeder,
    account.paymentMethodSeeder,
    payments.chargeSeeder,
    payments.paymentIntentSeeder,
    payments.refundSeeder,
    payments.disputeSeeder,
    payments.payoutSeeder,
    account.webhookEndpointSeeder,
  ],
  bootstrap: account.bootstrap,
  authenticate,
  explain,
  readParameters,
  unknownParameters: 'refuse',
  around,
});
