import * as z from 'zod';
import { type GitHubSeeder, seeder } from '../context.js';
import { asIssue } from './issues.js';
import { seedThread, threadEntry } from './seed-thread.js';
import { resolveIssueType } from './types.js';

export const issueSeeder: GitHubSeeder = seeder({
  key: 'issues',
  schema: () => z.strictObject({ ...threadEntry(), type: z.string().nullish() }),
  add(entry, state) {
    seedThread(state, state.db.issues, entry, (fields, repo, known) => {
      const type = resolveIssueType(state.db, repo, entry.type);
      return known ? { ...known, ...fields, type: type === undefined ? known.type : type } : asIssue(fields, type);
    });
  },
});
