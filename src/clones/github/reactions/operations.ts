import * as z from 'zod';
import { Reply } from '../../../world/exchange.js';
import { integer } from '../../../world/parameters.js';
import { presentUser } from '../accounts/present.js';
import { found } from '../api/errors.js';
import { type RepoAddress, repoInput } from '../api/inputs.js';
import { paged, paging } from '../api/paging.js';
import { nodeId, type Schemas } from '../api/wire.js';
import { requireUnlocked } from '../comments/comments.js';
import { readComment } from '../comments/operations.js';
import { type Acting, type GitHubOperation, operation } from '../context.js';
import { readThread, type Thread, threadOf } from '../issues/threads.js';
import { ADMINS_ONLY, requireRole, writeRepo } from '../repos/access.js';
import { REACTIONS, type Reaction, type ReactionSubject } from './collection.js';
import { onComment, onThread, react, reactionsTo } from './reactions.js';

/** A kind of record that takes reactions. */
export interface Reactable {
  /** How the operations' names end: `issue` gives `reactions/create-for-issue`. */
  name: string;
  /** The record's route, whose last segment is `{parameter}`. */
  path: string;
  parameter: string;
  tool: string;
  find(acting: Acting, address: RepoAddress, id: number): { subject: ReactionSubject; thread: Thread };
}

function presentReaction(acting: Acting, { id, user, content, created_at }: Reaction): Schemas['reaction'] {
  return { id, node_id: nodeId('Reaction', id), user: presentUser(acting, user), content, created_at };
}

export function reactionOperationsFor({ name, path, parameter, tool, find }: Reactable): GitHubOperation[] {
  const what = name.replaceAll('-', ' ');
  const address = (): object => ({ [parameter]: integer() });
  const open = (acting: Acting, input: RepoAddress): ReturnType<Reactable['find']> =>
    find(acting, input, Reflect.get(input, parameter));
  return [
    operation({
      name: `reactions/list-for-${name}`,
      summary: `List the reactions to one ${what}`,
      route: `GET ${path}/reactions`,
      tool: 'minor',
      input: () => repoInput({ ...address(), content: z.enum(REACTIONS).optional(), ...paging() }),
      handle(input, context) {
        const all = reactionsTo(context.db, open(context, input).subject);
        const matching = all.filter(({ content }) => content === (input.content ?? content));
        return paged(context, input, matching, (reaction) => presentReaction(context, reaction));
      },
    }),
    operation({
      name: `reactions/create-for-${name}`,
      summary: `React to one ${what}`,
      route: `POST ${path}/reactions`,
      tool,
      input: () => repoInput({ ...address(), content: z.enum(REACTIONS) }),
      handle(input, context) {
        writeRepo(context, input, 'read');
        const { subject, thread } = open(context, input);
        requireUnlocked(context, thread, 'reaction');
        const { reaction, isNew } = react(context, subject, input.content);
        return Reply.json(isNew ? 201 : 200, presentReaction(context, reaction));
      },
    }),
    operation({
      // GitHub's name for this one operation on review comments leaves out "review".
      name: `reactions/delete-for-${name.replace('-review', '')}`,
      summary: `Take back a reaction to one ${what}`,
      route: `DELETE ${path}/reactions/{reaction_id}`,
      tool: 'minor',
      input: () => repoInput({ ...address(), reaction_id: integer() }),
      handle(input, context) {
        const repo = writeRepo(context, input, 'read');
        const reaction = found(
          reactionsTo(context.db, open(context, input).subject).find(({ id }) => id === input.reaction_id),
        );
        if (reaction.user !== context.actor.login) requireRole(context, repo, 'admin', ADMINS_ONLY);
        context.db.reactions.delete(reaction);
      },
    }),
  ];
}

export const reactionOperations: GitHubOperation[] = [
  ...reactionOperationsFor({
    name: 'issue',
    path: '/repos/{owner}/{repo}/issues/{issue_number}',
    parameter: 'issue_number',
    tool: 'add_issue_reaction',
    find(acting, address, issue_number) {
      const { thread } = readThread(acting, { ...address, issue_number });
      return { subject: onThread(thread), thread };
    },
  }),
  ...reactionOperationsFor({
    name: 'issue-comment',
    path: '/repos/{owner}/{repo}/issues/comments/{comment_id}',
    parameter: 'comment_id',
    tool: 'add_issue_comment_reaction',
    find(acting, address, comment_id) {
      const comment = readComment(acting, { ...address, comment_id });
      return { subject: onComment(comment), thread: threadOf(acting.db, comment) };
    },
  }),
];
