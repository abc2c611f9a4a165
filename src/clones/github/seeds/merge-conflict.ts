import type { Fields } from '../../../model/json.js';
import { APP_FILES, INVOICE, LOGIN, PASSING } from './app-code.js';
import { ACME_STAFF } from './people.js';

/** #1 and #2 changed the same line, and #1 was merged first. #3 is behind too, but merges cleanly. */
export const mergeConflict: Fields = {
  users: ACME_STAFF,
  repos: [{ full_name: 'acme/app', description: "Acme's customer dashboard", created_at: '-1y', files: APP_FILES }],
  branches: [{ name: 'regional-tax' }, { name: 'trim-email' }],
  pulls: [
    {
      title: 'Round line totals to the nearest cent',
      body: 'Rounding up overcharged by as much as a cent a line.',
      user: 'dana',
      head: 'round-totals',
      files: { 'src/invoice.js': INVOICE.replace('Math.ceil', 'Math.round') },
      reviews: [{ user: 'marco', state: 'APPROVED' }],
      created_at: '-5d',
      merged_at: '-1d',
      merged_by: 'dana',
    },
    {
      title: 'Let each line have its own tax rate',
      body: 'Books and food are taxed at a lower rate in most of the EU.',
      user: 'marco',
      head: 'regional-tax',
      files: {
        'src/invoice.js': INVOICE.replace('quantity })', 'quantity, taxRate = TAX_RATE })').replace(
          '1 + TAX_RATE',
          '1 + taxRate',
        ),
      },
      statuses: PASSING,
      reviews: [{ user: 'priya', state: 'APPROVED', submitted_at: '-2d' }],
      comments: [
        { user: 'dana', body: 'Sorry, #1 touched the same line. Please keep both changes.', created_at: '-20h' },
      ],
      created_at: '-4d',
    },
    {
      title: 'Ignore spaces around an email address',
      user: 'sam',
      head: 'trim-email',
      files: { 'src/login.js': LOGIN.replace('=== email', '=== email.trim()') },
      statuses: PASSING,
      reviews: [{ user: 'priya', state: 'APPROVED' }],
      created_at: '-2d',
    },
  ],
};
