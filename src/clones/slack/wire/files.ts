import type { FilesInfoResponse } from '@slack/web-api';
import type { CloneRequest } from '../../../world/exchange.js';
import type { State } from '../parts.js';
import { typeOf } from '../records/conversation-kinds.js';
import { conversationById } from '../records/conversations.js';
import { teamOf, workspaceUrl } from '../records/workspace.js';
import type { StoredFile } from '../rows.js';

type WireFile = NonNullable<FilesInfoResponse['file']>;

const PREVIEW_LENGTH = 1000;

/** A call knows where its client finds the clone, and so where that client can download from. */
export type Audience = State & { request?: CloneRequest };

function sharesOf({ db }: State, file: StoredFile): WireFile['shares'] {
  const shares: NonNullable<WireFile['shares']> = {};
  for (const { channel, channel_name, ts, thread_ts, user } of db.messages.by('file', file.id)) {
    const visibility = conversationById(db, channel).is_private ? 'private' : 'public';
    const share = { ts, thread_ts: thread_ts ?? undefined, channel_name, share_user_id: user };
    shares[visibility] = { ...shares[visibility], [channel]: [...(shares[visibility]?.[channel] ?? []), share] };
  }
  return shares;
}

export function wireFile(audience: Audience, file: StoredFile): WireFile {
  const { db, request } = audience;
  const { id, name, title, filetype, mimetype, mode, size, user, created } = file;
  const team = teamOf(db).id;
  const folder = `${request?.origin ?? 'https://files.slack.com'}/files-pri/${team}-${id}`;
  const urlName = encodeURIComponent(Buffer.from(name).toString());
  const sharedIn = (...types: string[]): string[] =>
    file.channels.filter((channel) => types.includes(typeOf(conversationById(db, channel))));
  return {
    id,
    created,
    timestamp: created,
    name,
    title,
    mimetype,
    filetype,
    pretty_type: filetype.toUpperCase(),
    user,
    user_team: team,
    size,
    mode,
    editable: mode === 'snippet',
    is_external: false,
    is_public: sharedIn('public_channel').length > 0,
    public_url_shared: false,
    url_private: `${folder}/${urlName}`,
    url_private_download: `${folder}/download/${urlName}`,
    permalink: `${workspaceUrl(db)}files/${user}/${id}/${urlName}`,
    preview: file.content.slice(0, PREVIEW_LENGTH) || undefined,
    alt_txt: file.alt_txt || undefined,
    channels: sharedIn('public_channel'),
    groups: sharedIn('private_channel', 'mpim'),
    ims: sharedIn('im'),
    shares: sharesOf(audience, file),
    comments_count: 0,
  };
}
