import * as z from 'zod';
import { reference } from '../api/fields.js';
import { type GitHubSeeder, seeder } from '../context.js';
import { actingAs, badEntry, chosenId } from '../seeding/entries.js';
import { addSubIssue } from './hierarchy.js';
import { asIssue } from './issues.js';
import { seedThread, threadEntry } from './seed-thread.js';
import { resolveIssueType } from './types.js';

export const issueSeeder: GitHubSeeder = seeder({
  key: 'issues',
  schema: () =>
    z.strictObject({
      ...threadEntry(),
      type: z.string().nullish(),
      parent: chosenId().describe('The number of the issue that this is a sub-issue of'),
    }),
  add(entry, state) {
    const issue = seedThread(state, state.db.issues, entry, (fields, repo, known) => {
      const type = resolveIssueType(state.db, repo, entry.type);
      return known ? { ...known, ...fields, type: type === undefined ? known.type : type } : asIssue(fields, type);
    });
    if (entry.parent === undefined) return;
    const parent = state.db.issues.by('number', reference(issue.repo, entry.parent)).first();
    if (!parent)
      throw badEntry(`${issue.repo} has no issue #${entry.parent}`, 'List the parent before its sub-issues.');
    if (issue.parent_issue_id !== parent.id)
      addSubIssue(actingAs(state, issue.user, issue.created_at), parent, issue, true);
  },
});
