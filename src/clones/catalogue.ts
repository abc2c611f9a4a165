import type { ServiceIdentity } from '../world/define-clone.js';

export interface Service extends ServiceIdentity {
  /** Words in a scenario's prose that imply this service when it lists no clones. */
  keywords: readonly string[];
}

const DUMMY = 'proofloop-dummy';

function dummies(value: string, ...variables: string[]): Record<string, string> {
  return Object.fromEntries(variables.map((variable) => [variable, value]));
}

export const GITHUB: Service = {
  name: 'github',
  hosts: ['api.github.com', 'github.com', 'uploads.github.com'],
  credentials: dummies('ghp_proofloop_dummy', 'GITHUB_TOKEN', 'GH_TOKEN', 'GITHUB_PERSONAL_ACCESS_TOKEN', 'GITHUB_PAT'),
  keywords: ['github', 'repository', 'pull request', 'create_issue'],
};

export const SLACK: Service = {
  name: 'slack',
  hosts: ['slack.com', '*.slack.com'],
  credentials: {
    ...dummies('xoxb-proofloop-dummy', 'SLACK_BOT_TOKEN', 'SLACK_TOKEN', 'SLACK_API_TOKEN'),
    SLACK_USER_TOKEN: 'xoxp-proofloop-dummy',
    SLACK_APP_TOKEN: 'xapp-proofloop-dummy',
    SLACK_SIGNING_SECRET: DUMMY,
  },
  keywords: ['slack', 'send_message'],
};

export const STRIPE: Service = {
  name: 'stripe',
  hosts: ['api.stripe.com', '*.stripe.com'],
  credentials: {
    ...dummies('sk_test_proofloop_dummy', 'STRIPE_API_KEY', 'STRIPE_SECRET_KEY'),
    STRIPE_WEBHOOK_SECRET: 'whsec_proofloop_dummy',
  },
  keywords: ['stripe', 'payment', 'refund', 'subscription', 'invoice'],
};

/** Every service that we know, with or without a clone. The subject reaches none of them for real. */
export const CATALOGUE: readonly Service[] = [GITHUB, SLACK, STRIPE];
