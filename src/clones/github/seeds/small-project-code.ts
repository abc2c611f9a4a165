import type { Fields } from '../../../model/json.js';
import { LOGIN, PASSING, TEST_WORKFLOW } from './app-code.js';

/** The branches and pull requests of `small-project`. */
export const smallProjectCode: Fields = {
  branches: [
    {
      name: 'spike/dark-mode',
      message: 'Try a dark theme',
      author: 'sam',
      date: '-70d',
      files: { 'src/theme.css': ':root {\n  color-scheme: dark;\n}\n' },
    },
  ],
  tags: [{ name: 'v1.0.0' }],
  pulls: [
    {
      title: 'Run the tests on pull requests',
      body: 'Closes #1',
      user: 'marco',
      head: 'ci',
      files: { '.github/workflows/test.yml': TEST_WORKFLOW },
      reviews: [{ user: 'dana', state: 'APPROVED' }],
      created_at: '-35d',
      merged_at: '-33d',
      merged_by: 'marco',
    },
    {
      title: 'Ignore case when looking up an email address',
      body: 'Fixes #2',
      user: 'priya',
      head: 'fix-login-case',
      labels: ['bug'],
      files: {
        'src/login.js': LOGIN.replace('user.email === email', 'user.email.toLowerCase() === email.toLowerCase()'),
      },
      statuses: PASSING,
      requested_reviewers: ['octocat'],
      created_at: '-1d',
    },
    {
      title: 'Export invoices as CSV',
      body: 'For #3. Commas in customer names are not quoted yet.',
      user: 'sam',
      head: 'csv-export',
      draft: true,
      files: {
        'src/export.js': "export function toCsv(rows) {\n  return rows.map((row) => row.join(',')).join('\\n');\n}\n",
      },
      created_at: '-6h',
    },
  ],
};
