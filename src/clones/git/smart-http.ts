import { gunzipSync } from 'node:zlib';
import { messageOf } from '../../model/errors.js';
import { type CloneRequest, Gap, Refusal, Reply } from '../../world/exchange.js';
import type { Remote } from './fetch-plan.js';
import { MalformedGitData } from './objects.js';
import { FLUSH, packet } from './packets.js';
import { LARGEST_UNPACKED_BYTES, PackTooLarge } from './packs.js';
import { advertiseReceivePack, type Receiver, receivePack } from './receive-pack.js';
import { advertiseUploadPack, advertiseVersion2, uploadPack } from './upload-pack.js';

export type GitService = 'git-upload-pack' | 'git-receive-pack';

/** `GET <repository>/info/refs?service=…` */
export function serveRefs(remote: Remote, service: GitService, request: CloneRequest): Reply {
  const type = `${service}-advertisement`;
  const isFetch = service === 'git-upload-pack';
  if (isFetch && request.headers['git-protocol']?.includes('version=2')) return gitReply(type, advertiseVersion2());
  const refs = isFetch ? advertiseUploadPack(remote) : advertiseReceivePack(remote);
  return gitReply(type, [packet(`# service=${service}`), FLUSH, ...refs]);
}

/** `POST <repository>/git-upload-pack` */
export function serveFetch(remote: Remote, request: CloneRequest): Reply {
  return gitReply('git-upload-pack-result', uploadPack(remote, bodyOf(request)));
}

/** `POST <repository>/git-receive-pack`. A refused ref has status 200, and is the reply's `error`. */
export function servePush(remote: Remote, receiver: Receiver, request: CloneRequest): Reply {
  try {
    const { answer, refusals } = receivePack(remote, receiver, bodyOf(request));
    return gitReply('git-receive-pack-result', answer, refusals.join('; ') || undefined);
  } catch (error) {
    if (error instanceof PackTooLarge)
      throw new Gap(`pushes over ${LARGEST_UNPACKED_BYTES / 1024 / 1024} MiB unpacked`);
    throw error instanceof MalformedGitData ? gitRefusal(400, error.message) : error;
  }
}

/** Git shows a plain-text body to its user, after `remote:`. */
export function gitRefusal(status: number, message: string): Refusal {
  const headers = { 'content-type': 'text/plain; charset=utf-8' };
  return new Refusal(new Reply(status, `${message}\n`, { error: message, headers }));
}

/** Git always tries without credentials first, so this is a step of the protocol and not the caller's error. */
export function askForCredentials(realm: string): Refusal {
  return new Refusal(new Reply(401, '', { error: null, headers: { 'www-authenticate': `Basic realm="${realm}"` } }));
}

function bodyOf({ body, headers }: CloneRequest): Buffer {
  if (!headers['content-encoding']?.endsWith('gzip')) return body;
  try {
    return gunzipSync(body, { maxOutputLength: LARGEST_UNPACKED_BYTES });
  } catch (error) {
    throw gitRefusal(400, `bad gzip body: ${messageOf(error)}`);
  }
}

function gitReply(type: string, packets: Buffer[], error?: string): Reply {
  const headers = { 'content-type': `application/x-${type}`, 'cache-control': 'no-cache, max-age=0, must-revalidate' };
  return new Reply(200, Buffer.concat(packets), { headers, error });
}
