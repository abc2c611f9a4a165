import type { AuthTestResponse, BotsInfoResponse, EmojiListResponse, TeamInfoResponse } from '@slack/web-api';
import * as z from 'zod';
import { optionalText, paged } from '../arguments.js';
import { refuse } from '../errors.js';
import { method } from '../parts.js';
import { APP_ID, teamOf, workspaceUrl } from '../records/workspace.js';
import { avatarUrl } from '../wire/users.js';

export const workspaceMethods = [
  method({
    name: 'api.test',
    summary: 'Echo the arguments, to check a client',
    input: () => z.looseObject({ error: optionalText() }),
    handle: (args) => (args.error ? refuse(args.error, { args }) : { ok: true, args }),
  }),
  method({
    name: 'auth.test',
    summary: 'Say who the token stands for',
    input: () => z.object({}),
    handle(_, { db, actor: { user } }): AuthTestResponse {
      const team = teamOf(db);
      return {
        ok: true,
        url: workspaceUrl(db),
        team: team.name,
        user: user.name,
        team_id: team.id,
        user_id: user.id,
        bot_id: user.bot_id ?? undefined,
        is_enterprise_install: false,
      };
    },
  }),
  method({
    name: 'team.info',
    summary: 'Get the workspace',
    input: () => z.object({ team: optionalText(), domain: optionalText() }),
    handle(input, { db }): TeamInfoResponse {
      const team = teamOf(db);
      if ((input.team ?? team.id) !== team.id || (input.domain ?? team.domain) !== team.domain)
        refuse('team_not_found');
      const icon = { image_default: true, image_68: avatarUrl(team.id, 68) };
      return { ok: true, team: { ...team, url: workspaceUrl(db), email_domain: '', icon } };
    },
  }),
  method({
    name: 'auth.teams.list',
    summary: 'List the workspaces that the token reaches',
    tool: false,
    unsupported: ['include_icon'],
    input: () => z.object(paged()),
    handle(_, { db }) {
      const { id, name } = teamOf(db);
      return { ok: true, teams: [{ id, name }], response_metadata: { next_cursor: '' } };
    },
  }),
  method({
    name: 'team.profile.get',
    summary: 'List the custom profile fields, of which there are none',
    tool: false,
    input: () => z.object({ visibility: optionalText() }),
    handle: () => ({ ok: true, profile: { fields: [], sections: [] } }),
  }),
  method({
    name: 'bots.info',
    summary: 'Get a bot by its bot id',
    input: () => z.object({ bot: optionalText() }),
    handle({ bot }, { db }): BotsInfoResponse {
      if (!bot) return { ok: true };
      const { id, name, deleted, updated } =
        db.users.all().find((user) => user.bot_id === bot) ?? refuse('bot_not_found');
      const icons = { image_48: avatarUrl(id, 48) };
      return { ok: true, bot: { id: bot, name, deleted, updated, app_id: APP_ID, user_id: id, icons } };
    },
  }),
  method({
    name: 'emoji.list',
    summary: 'List custom emoji',
    unsupported: ['include_categories'],
    input: () => z.object({}),
    handle(_, { db }): EmojiListResponse {
      return { ok: true, emoji: Object.fromEntries(db.emoji.all().map(({ name, url }) => [name, url])) };
    },
  }),
];
