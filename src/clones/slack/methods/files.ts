import type { FilesInfoResponse } from '@slack/web-api';
import * as z from 'zod';
import { Reply } from '../../../world/exchange.js';
import { tokenOf } from '../../../world/parameters.js';
import { canSee, visibleConversation } from '../access.js';
import { count, list, optionalText, text } from '../arguments.js';
import { actorOf } from '../auth.js';
import { refuse } from '../errors.js';
import { publish } from '../events.js';
import { numberedPage, pageSize } from '../paging.js';
import { type Context, type Database, method, operation } from '../parts.js';
import { conversationById } from '../records/conversations.js';
import { userById } from '../records/users.js';
import type { StoredFile, User } from '../rows.js';
import { wireFile } from '../wire/files.js';
import { readBound } from './history.js';

const FILE_TYPES = new Map<string, (file: StoredFile) => boolean>([
  ['all', () => true],
  ['snippets', (file) => file.mode === 'snippet'],
  ['images', (file) => file.mimetype.startsWith('image/')],
  ['zips', (file) => file.filetype === 'zip'],
  ['pdfs', (file) => file.filetype === 'pdf'],
  ['spaces', () => false],
  ['gdocs', () => false],
  ['canvas', () => false],
]);

export function canSeeFile(db: Database, file: StoredFile, user: User): boolean {
  return file.user === user.id || file.channels.some((id) => canSee(conversationById(db, id), user));
}

export function visibleFile({ db, actor }: Context, id: string): StoredFile {
  const file = db.files.get(id);
  if (!file) refuse(db.uploads.get(id)?.is_complete ? 'file_deleted' : 'file_not_found');
  return canSeeFile(db, file, actor.user) ? file : refuse('file_not_found');
}

export const fileMethods = [
  method({
    name: 'files.info',
    summary: 'Get a file, with its text if it is a snippet',
    tool: { name: 'slack_read_file', rename: { file_id: 'file' } },
    input: () => z.object({ file: text() }),
    handle(input, context): FilesInfoResponse {
      const file = visibleFile(context, input.file);
      const snippet = file.mode === 'snippet' && { content: file.content, is_truncated: false };
      return { ok: true, file: wireFile(context, file), ...snippet, comments: [] };
    },
  }),
  method({
    name: 'files.list',
    summary: 'List the files that you can see, newest first',
    input: () =>
      z.object({
        channel: optionalText(),
        user: optionalText(),
        ts_from: optionalText(),
        ts_to: optionalText(),
        types: list().optional(),
        count: count(),
        page: count(),
      }),
    handle(input, context) {
      const { db, actor } = context;
      const channel = input.channel && visibleConversation(context, input.channel).id;
      const user = input.user && userById(db, input.user).id;
      const from = readBound(input.ts_from, 'invalid_arguments') ?? 0;
      const to = readBound(input.ts_to, 'invalid_arguments') ?? Number.POSITIVE_INFINITY;
      const typeTests = (input.types ?? []).map((type) => FILE_TYPES.get(type) ?? refuse('unknown_type'));
      const isWanted = (file: StoredFile): boolean =>
        canSeeFile(db, file, actor.user) &&
        (!channel || file.channels.includes(channel)) &&
        (!user || file.user === user) &&
        file.created >= from &&
        file.created <= to &&
        (typeTests.length === 0 || typeTests.some((isOfType) => isOfType(file)));
      const newestFirst = db.files
        .all()
        .reversed()
        .filter(isWanted)
        .sort((a, b) => b.created - a.created);
      const { rows, paging } = numberedPage(newestFirst, pageSize(input.count, 100), input.page);
      return { ok: true, files: rows.map((file) => wireFile(context, file)), paging };
    },
  }),
  method({
    name: 'files.delete',
    summary: "Delete a file of your own, or anyone's as an admin",
    input: () => z.object({ file: text() }),
    handle(input, context) {
      const { db, actor } = context;
      const file = visibleFile(context, input.file);
      if (file.user !== actor.user.id && !actor.user.is_admin) refuse('cant_delete_file');
      db.files.delete(file);
      publish(context, () => ({ type: 'file_deleted', file_id: file.id, channel_ids: file.channels }));
      return { ok: true };
    },
  }),
  operation({
    name: 'files.download',
    summary: 'Download a file from its url_private, with the token in the Authorization header',
    route: ['GET /files-pri/{owner}/{name}', 'GET /files-pri/{owner}/download/{name}'],
    tool: false,
    input: () => z.object({ owner: z.string() }),
    handle({ owner }, { db, request }) {
      const actor = actorOf(db, tokenOf(request));
      // Slack takes a caller without a good token for a browser, and sends it to sign in.
      if (typeof actor === 'string') {
        return new Reply(302, '', {
          error: actor,
          headers: { location: `/?redir=${encodeURIComponent(request.path)}` },
        });
      }
      const file = db.files.get(owner.slice(owner.indexOf('-') + 1));
      if (!file || !canSeeFile(db, file, actor.user)) return new Reply(404, 'Not found', { error: 'file_not_found' });
      const headers = { 'content-type': file.mimetype, 'content-disposition': 'attachment' };
      return new Reply(200, db.uploads.get(file.id)?.bytes ?? '', { headers });
    },
  }),
  operation({
    name: 'signin',
    summary: 'The page that a download without a good token is sent to',
    route: 'GET /',
    tool: false,
    input: () => z.object({}),
    handle: () =>
      new Reply(200, '<!DOCTYPE html><title>Slack</title>Sign in', { headers: { 'content-type': 'text/html' } }),
  }),
];
