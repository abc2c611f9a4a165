import type { Fields } from '../../../model/json.js';
import { PASSING } from './app-code.js';

const SESSION = `export function requireSession(request: Request, session?: Session): Response | undefined {
  if (session && !session.expired) return undefined;
  return Response.redirect(signInUrl(request));
}
`;

const REFUND = `package refunds

func Send(gateway Gateway, refund Refund) error {
	return retry(3, func() error {
		return gateway.Refund(refund, newKey())
	})
}
`;

const GUARDED = {
  required_status_checks: { contexts: ['ci/test'] },
  required_pull_request_reviews: { dismiss_stale_reviews: true, require_code_owner_reviews: true },
};

const main = (repo: string, files: Record<string, string>): Fields => ({
  repo,
  name: 'main',
  message: 'Import the code',
  author: 'dana',
  date: '-2y',
  files,
  protection: GUARDED,
});

/** The code, protected branches and pull requests of `enterprise-repo`. */
export const enterpriseCode: Fields = {
  branches: [
    main('acme/app', {
      'README.md': '# Acme dashboard\n\nEvery change needs a review by its code owners and a green `ci/test`.\n',
      '.github/CODEOWNERS': '* @acme/frontend\n/src/auth/ @acme/security\n',
      'src/auth/session.ts': SESSION,
      'src/audit/export.ts': "export const AUDIT_COLUMNS = ['time', 'actor', 'action'];\n",
    }),
    main('acme/payments', {
      'README.md': '# Payments\n\nThis service is in scope for PCI. Never log a card number.\n',
      '.github/CODEOWNERS': '* @acme/platform\n',
      'refunds/send.go': REFUND,
    }),
    main('acme/infra', {
      'README.md': '# Infrastructure\n',
      'database.tf': 'variable "rotation_days" {\n  default = 90\n}\n',
    }),
    main('acme/sdk', {
      'README.md': '# Acme SDK\n\n    npm install @acme/sdk\n',
      'src/paging.ts': 'export const PAGE_SIZE = 100;\n',
    }),
    { repo: 'acme/app', name: 'release/2.4', protected: true },
  ],
  tags: [{ repo: 'acme/sdk', name: 'v3.2.0' }],
  pulls: [
    {
      repo: 'acme/app',
      title: 'Drop the expired cookie before redirecting to sign-in',
      body: 'Fixes #3',
      user: 'marco',
      head: 'fix-saml-loop',
      files: {
        'src/auth/session.ts': SESSION.replace('  return Response', '  session?.destroy();\n  return Response'),
      },
      statuses: PASSING,
      reviews: [{ user: 'sam', state: 'APPROVED', body: 'Works against the Okta sandbox.' }],
      requested_teams: ['security'],
      created_at: '-1d',
    },
    {
      repo: 'acme/app',
      title: 'Add the IP address to the audit export',
      user: 'sam',
      head: 'audit-ip',
      labels: ['compliance'],
      files: { 'src/audit/export.ts': "export const AUDIT_COLUMNS = ['time', 'actor', 'action', 'ip'];\n" },
      statuses: PASSING,
      reviews: [{ user: 'marco', state: 'APPROVED' }],
      created_at: '-20h',
    },
    {
      repo: 'acme/payments',
      title: 'Keep the idempotency key across retries',
      body: 'Fixes #1',
      user: 'yuki',
      head: 'stable-refund-key',
      files: { 'refunds/send.go': REFUND.replace('newKey()', 'refund.ChargeID') },
      statuses: [{ context: 'ci/test', state: 'failure', description: 'TestTwoPartialRefunds failed' }],
      reviews: [
        {
          user: 'priya',
          state: 'CHANGES_REQUESTED',
          comments: [
            { path: 'refunds/send.go', line: 5, body: 'Two partial refunds of one charge would share this key.' },
          ],
        },
      ],
      created_at: '-18h',
    },
  ],
};
