import type { UsergroupsCreateResponse, UsergroupsListResponse, UsergroupsUsersListResponse } from '@slack/web-api';
import * as z from 'zod';
import { flag, list, optionalText, type Shape, text } from '../arguments.js';
import { refuse } from '../errors.js';
import { publish } from '../events.js';
import { type Context, method } from '../parts.js';
import { channelNamed } from '../records/conversations.js';
import { blankUsergroup } from '../records/usergroups.js';
import { namesOf, userNamed } from '../records/users.js';
import { teamOf } from '../records/workspace.js';
import type { Usergroup } from '../rows.js';

const EXTRAS = ['additional_channels', 'enable_section', 'is_shared'];
const RESERVED_HANDLES = ['here', 'channel', 'everyone', 'group'];

type WireUsergroup = NonNullable<UsergroupsCreateResponse['usergroup']> & { user_count: number };

function wireUsergroup({ db }: Context, { channels, user_names, ...group }: Usergroup): WireUsergroup {
  const team_id = teamOf(db).id;
  const prefs = { channels, groups: [] };
  return {
    ...group,
    team_id,
    is_usergroup: true,
    is_subteam: true,
    is_external: false,
    prefs,
    user_count: group.users.length,
  };
}

function groupById({ db }: Context, id: string): Usergroup {
  return db.usergroups.get(id) ?? refuse('no_such_subteam');
}

/** A handle is mentioned like a user or a channel, so it may not be the name of one. */
function checkChanges({ db }: Context, id: string, { name, handle, channels }: Partial<Usergroup>): void {
  const others = db.usergroups.all().filter((group) => group.id !== id);
  if (name?.trim() === '') refuse('missing_subteam_name');
  if (others.some((group) => group.name.toLowerCase() === name?.toLowerCase())) refuse('name_already_exists');
  if (channels?.some((channel) => !db.channels.get(channel))) refuse('invalid_channel_provided');
  if (!handle) return;
  if (!/^[\p{Ll}\p{Lo}\p{N}._-]+$/u.test(handle)) refuse('bad_handle');
  if (RESERVED_HANDLES.includes(handle)) refuse('forbidden_handle');
  if (others.some((group) => group.handle === handle) || userNamed(db, handle) || channelNamed(db, handle)) {
    refuse('handle_already_exists');
  }
}

function save(
  context: Context,
  group: Usergroup,
  changes: Partial<Usergroup>,
  type = 'subteam_updated',
): UsergroupsCreateResponse {
  const { db, actor, clock } = context;
  checkChanges(context, group.id, changes);
  const defined = Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined));
  const saved = db.usergroups.put({ ...group, ...defined, updated_by: actor.user.id, date_update: clock.seconds() });
  const usergroup = wireUsergroup(context, saved);
  publish(context, () => ({ type, subteam: usergroup }));
  return { ok: true, usergroup };
}

function details(): Shape<Partial<Pick<Usergroup, 'handle' | 'description' | 'channels'>>> {
  return { handle: text().optional(), description: text().optional(), channels: list().optional() };
}

export const usergroupMethods = [
  method({
    name: 'usergroups.list',
    summary: 'List user groups',
    input: () => z.object({ include_disabled: flag(), include_users: flag() }),
    handle({ include_disabled, include_users }, context): UsergroupsListResponse {
      const groups = context.db.usergroups.all().filter((group) => include_disabled || group.date_delete === 0);
      const usergroups = groups.map((group) => ({
        ...wireUsergroup(context, group),
        users: include_users ? group.users : undefined,
      }));
      return { ok: true, usergroups };
    },
  }),
  method({
    name: 'usergroups.create',
    summary: 'Create a user group',
    unsupported: EXTRAS,
    input: () => z.object({ name: text(), ...details() }),
    handle(input, context) {
      return save(context, blankUsergroup(context, input.name, context.actor.user.id), input, 'subteam_created');
    },
  }),
  method({
    name: 'usergroups.update',
    summary: "Change a user group's name, handle, description or channels",
    unsupported: EXTRAS,
    input: () => z.object({ usergroup: text(), name: optionalText(), ...details() }),
    handle: ({ usergroup, ...changes }, context) => save(context, groupById(context, usergroup), changes),
  }),
  method({
    name: 'usergroups.disable',
    summary: 'Disable a user group',
    input: () => z.object({ usergroup: text() }),
    handle({ usergroup }, context) {
      const group = groupById(context, usergroup);
      return save(context, group, { date_delete: group.date_delete || context.clock.seconds() });
    },
  }),
  method({
    name: 'usergroups.enable',
    summary: 'Enable a disabled user group',
    input: () => z.object({ usergroup: text() }),
    handle: ({ usergroup }, context) => save(context, groupById(context, usergroup), { date_delete: 0 }),
  }),
  method({
    name: 'usergroups.users.list',
    summary: "List the ids of a user group's members",
    input: () => z.object({ usergroup: text(), include_disabled: flag() }),
    handle({ usergroup, include_disabled }, context): UsergroupsUsersListResponse {
      const group = groupById(context, usergroup);
      return group.date_delete === 0 || include_disabled ? { ok: true, users: group.users } : refuse('no_such_subteam');
    },
  }),
  method({
    name: 'usergroups.users.update',
    summary: 'Replace all the members of a user group',
    unsupported: EXTRAS,
    input: () => z.object({ usergroup: text(), users: list() }),
    handle({ usergroup, users }, context) {
      const group = groupById(context, usergroup);
      if (users.length === 0) refuse('no_users_provided');
      if (users.some((id) => context.db.users.get(id)?.deleted ?? true)) refuse('invalid_users');
      const distinct = [...new Set(users)];
      return save(context, group, { users: distinct, user_names: namesOf(context.db, distinct) });
    },
  }),
];
