import type { BookmarksAddResponse, BookmarksListResponse } from '@slack/web-api';
import * as z from 'zod';
import { Gap } from '../../../world/exchange.js';
import { requireWritable, visibleConversation } from '../access.js';
import { channelId, optionalText, text } from '../arguments.js';
import { refuse } from '../errors.js';
import { type Context, method } from '../parts.js';
import { addBookmark, editBookmark } from '../records/bookmarks.js';
import { teamOf } from '../records/workspace.js';
import type { Bookmark } from '../rows.js';

function wireBookmark({ db }: Context, bookmark: Bookmark): NonNullable<BookmarksAddResponse['bookmark']> {
  const { channel, channel_name, place, ...fields } = bookmark;
  return { ...fields, channel_id: channel, type: 'link', last_updated_by_team_id: teamOf(db).id };
}

function editableBookmark(context: Context, input: { channel_id: string; bookmark_id: string }): Bookmark {
  const { id } = requireWritable(context, visibleConversation(context, input.channel_id));
  const bookmark = context.db.bookmarks.get(input.bookmark_id);
  return bookmark?.channel === id ? bookmark : refuse('not_found');
}

export const bookmarkMethods = [
  method({
    name: 'bookmarks.add',
    summary: 'Bookmark a link in a conversation',
    unsupported: ['entity_id', 'parent_id', 'access_level'],
    input: () =>
      z.object({
        channel_id: channelId(),
        title: text(),
        type: text().describe('link'),
        link: optionalText(),
        emoji: optionalText(),
      }),
    handle({ channel_id, type, ...fields }, context): BookmarksAddResponse {
      const conversation = requireWritable(context, visibleConversation(context, channel_id));
      if (['local_folder', 'folder', 'message', 'file'].includes(type)) throw new Gap(`bookmarks of type ${type}`);
      if (type !== 'link') refuse('invalid_bookmark_type');
      return {
        ok: true,
        bookmark: wireBookmark(context, addBookmark(context, conversation, context.actor.user, fields)),
      };
    },
  }),
  method({
    name: 'bookmarks.edit',
    summary: 'Change a bookmark',
    input: () =>
      z.object({
        channel_id: channelId(),
        bookmark_id: text(),
        title: optionalText(),
        link: optionalText(),
        emoji: text().optional(),
      }),
    handle(input, context): BookmarksAddResponse {
      const edited = editBookmark(context, editableBookmark(context, input), context.actor.user, input);
      return { ok: true, bookmark: wireBookmark(context, edited) };
    },
  }),
  method({
    name: 'bookmarks.remove',
    summary: 'Remove a bookmark',
    unsupported: ['quip_section_id'],
    input: () => z.object({ channel_id: channelId(), bookmark_id: text() }),
    handle(input, context) {
      context.db.bookmarks.delete(editableBookmark(context, input));
      return { ok: true };
    },
  }),
  method({
    name: 'bookmarks.list',
    summary: "List a conversation's bookmarks",
    input: () => z.object({ channel_id: channelId() }),
    handle({ channel_id }, context): BookmarksListResponse {
      const bookmarks = context.db.bookmarks.by('channel', visibleConversation(context, channel_id).id);
      return { ok: true, bookmarks: bookmarks.map((bookmark) => wireBookmark(context, bookmark)) };
    },
  }),
];
