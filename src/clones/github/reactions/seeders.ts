import * as z from 'zod';
import { threadFor } from '../comments/seeders.js';
import { type GitHubSeeder, seeder } from '../context.js';
import { actingAs, badEntry, chosenId, person } from '../seeding/entries.js';
import { ensureUser, inRepo } from '../seeding/mentioned.js';
import { REACTIONS } from './collection.js';
import { onComment, onThread, react } from './reactions.js';

export const reactionSeeder: GitHubSeeder = seeder({
  key: 'reactions',
  schema: () =>
    z.strictObject({
      ...inRepo(),
      issue_number: chosenId(),
      comment_id: chosenId(),
      content: z.enum(REACTIONS),
      user: person().optional(),
    }),
  add({ issue_number, comment_id, content, user, ...place }, state) {
    const acting = actingAs(state, user && ensureUser(state, user).login);
    const comment = comment_id === undefined ? undefined : state.db.comments.get(comment_id);
    if (comment) react(acting, onComment(comment), content);
    else if (issue_number && !comment_id)
      react(acting, onThread(threadFor(state, { ...place, issue_number })), content);
    else throw badEntry('this reaction is on nothing', 'Give "issue_number", or the "comment_id" of a seeded comment.');
  },
});
