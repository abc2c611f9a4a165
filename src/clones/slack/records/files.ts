import { isUtf8 } from 'node:buffer';
import { getMimeType } from 'hono/utils/mime';
import type { Database, State } from '../parts.js';
import type { StoredFile, Upload } from '../rows.js';

export const LARGEST_SNIPPET_BYTES = 1024 * 1024;

/** Where Slack's name for a type is not the extension. */
const FILETYPES: Record<string, string> = {
  txt: 'text',
  log: 'text',
  md: 'markdown',
  js: 'javascript',
  ts: 'typescript',
  py: 'python',
  sh: 'shell',
  yml: 'yaml',
  jpeg: 'jpg',
};

function filetypeOf(name: string, isText: boolean): string {
  const extension = /\.(\w+)$/.exec(name)?.[1]?.toLowerCase();
  if (extension === undefined) return isText ? 'text' : 'binary';
  return Object.hasOwn(FILETYPES, extension) ? String(FILETYPES[extension]) : extension;
}

/** Makes a file of an upload whose bytes have arrived. */
export function completeUpload({ db, clock }: State, upload: Upload, bytes: Buffer, title?: string): StoredFile {
  const { id, name, user, alt_txt, snippet_type } = upload;
  const isText = isUtf8(bytes) && !bytes.includes(0);
  const isSnippet = isText && bytes.length <= LARGEST_SNIPPET_BYTES;
  const knownType = getMimeType(name.toLowerCase())?.replace(/;.*/, '');
  db.uploads.put({ ...upload, bytes, is_complete: true });
  return db.files.put({
    id,
    name,
    title: title ?? name,
    filetype: snippet_type ?? filetypeOf(name, isText),
    mimetype: knownType ?? (isText ? 'text/plain' : 'application/octet-stream'),
    mode: isSnippet ? 'snippet' : 'hosted',
    size: bytes.length,
    alt_txt,
    content: isSnippet ? bytes.toString() : '',
    user,
    created: clock.seconds(),
    channels: [],
  });
}

/** Brings each file's list of conversations into line with the messages that hold it. */
export function refreshShares(db: Database, fileIds: readonly string[]): void {
  for (const id of fileIds) {
    const file = db.files.get(id);
    const channels = db.messages.by('file', id).map((message) => message.channel);
    if (file) db.files.update(file, { channels: [...new Set(channels)] });
  }
}
