import type { FilesGetUploadURLExternalResponse } from '@slack/web-api';
import * as z from 'zod';
import { Reply } from '../../../world/exchange.js';
import { integer } from '../../../world/parameters.js';
import { dmAddressed, requireWritable, visibleConversation } from '../access.js';
import { decoded, json, list, optionalText, text } from '../arguments.js';
import { readBlocks, textContent } from '../content/content.js';
import { reasons, refuse } from '../errors.js';
import { publish } from '../events.js';
import { type Context, method, operation } from '../parts.js';
import { completeUpload, LARGEST_SNIPPET_BYTES, refreshShares } from '../records/files.js';
import { postMessage } from '../records/messages.js';
import { newId } from '../records/workspace.js';
import type { Conversation, StoredFile } from '../rows.js';
import { wireFile } from '../wire/files.js';
import { visibleFile } from './files.js';
import { appearanceArguments, appearanceOf, parentOf } from './posting.js';

const LONGEST_ALT_TEXT = 1000;
const MOST_SHARES = 100;

function finish(context: Context, { id, title }: { id: string; title?: string | null | undefined }): StoredFile {
  const upload = context.db.uploads.get(id);
  if (!upload?.bytes || upload.is_complete || upload.user !== context.actor.user.id) refuse('file_not_found');
  return completeUpload(context, upload, upload.bytes, title || undefined);
}

function shareTarget(context: Context, id: string): Conversation {
  if (!/^[A-Z][A-Z\d_]+$/.test(id) && !context.db.channels.get(id)) {
    refuse(
      'invalid_arguments',
      reasons('input must match regex pattern: ^[CGDZ][A-Z0-9]{8,}$ [json-pointer:/channel_id]'),
    );
  }
  return requireWritable(context, dmAddressed(context, id) ?? visibleConversation(context, id));
}

export const uploadMethods = [
  method({
    name: 'files.getUploadURLExternal',
    summary: 'Start an upload, and get the URL to send its bytes to',
    writes: true,
    input: () =>
      z.object({ filename: text(), length: integer(), alt_txt: optionalText(), snippet_type: optionalText() }),
    handle({ filename: name, length, alt_txt = '', snippet_type = null }, context): FilesGetUploadURLExternalResponse {
      const { db, actor, request } = context;
      if (length <= 0 || name === '') refuse('missing_argument');
      if (alt_txt.length > LONGEST_ALT_TEXT) refuse('alt_txt_too_large');
      if (snippet_type && length > LARGEST_SNIPPET_BYTES) refuse('snippet_too_large');
      const id = newId(context, 'F');
      db.uploads.insert({ id, name, user: actor.user.id, alt_txt, snippet_type, bytes: null, is_complete: false });
      return { ok: true, upload_url: `${request.origin}/upload/v1/${id}`, file_id: id };
    },
  }),
  operation({
    name: 'files.uploadBytes',
    summary: 'Send the bytes of a file to its upload URL, raw or as a multipart form',
    route: ['POST /upload/v1/{id}', 'PUT /upload/v1/{id}'],
    tool: false,
    input: () => z.object({ id: z.string(), bytes: z.custom<Buffer>(Buffer.isBuffer) }),
    handle({ id, bytes }, { db }) {
      const upload = db.uploads.get(id);
      if (!upload || upload.is_complete) return new Reply(404, 'Not found', { error: 'file_not_found' });
      db.uploads.update(upload, { bytes });
      return new Reply(200, `OK - ${bytes.length}`, { headers: { 'content-type': 'text/plain' } });
    },
  }),
  method({
    name: 'files.completeUploadExternal',
    summary: 'Finish uploads, and share the files in one message',
    input: () =>
      z.object({
        files: z.preprocess(decoded, z.array(z.object({ id: z.string(), title: z.string().nullish() })).min(1)),
        channel_id: optionalText(),
        channels: list().optional(),
        thread_ts: optionalText(),
        initial_comment: optionalText(),
        blocks: json('array', 'A list of Block Kit blocks, used when there is no initial_comment'),
        ...appearanceArguments(),
      }),
    handle(input, context) {
      const addresses = [...(input.channel_id ? [input.channel_id] : []), ...(input.channels ?? [])];
      if (addresses.length > MOST_SHARES) refuse('channels_limit_exceeded');
      const targets = new Map(addresses.map((id) => shareTarget(context, id)).map((target) => [target.id, target]));
      const files = input.files.map((file) => finish(context, file).id);
      const blocks = readBlocks(context, input.initial_comment ? undefined : input.blocks);
      const content = { ...textContent(input.initial_comment ?? ''), blocks, files };
      const author = context.actor.user;
      for (const conversation of targets.values()) {
        const parent = parentOf(context, conversation, input.thread_ts);
        postMessage(context, {
          conversation,
          author,
          content,
          parent,
          subtype: 'file_share',
          details: appearanceOf(input),
        });
        for (const id of files) {
          const shared = {
            type: 'file_shared',
            file_id: id,
            file: { id },
            user_id: author.id,
            channel_id: conversation.id,
          };
          publish(context, () => shared, conversation);
        }
      }
      refreshShares(context.db, files);
      return { ok: true, files: files.map((id) => wireFile(context, visibleFile(context, id))) };
    },
  }),
  method({
    name: 'files.upload',
    summary: 'Retired by Slack. It is refused, as Slack refuses it',
    tool: false,
    input: () => z.object({}),
    handle: () => refuse('method_deprecated'),
  }),
];
