import type { IncomingHttpHeaders } from 'node:http';
import { LARGEST_BODY_BYTES } from './dispatch.js';

const DECODERS = { gzip: 'unzipSync', deflate: 'unzipSync', br: 'brotliDecompressSync' } as const;

/** A body without its compression. One that cannot be undone stays as it is, and so is never taken for JSON. */
export function decoded(body: Buffer, headers: IncomingHttpHeaders): Buffer {
  const decoder = DECODERS[headers['content-encoding']?.toLowerCase() as keyof typeof DECODERS];
  if (!decoder) return body;
  try {
    return process.getBuiltinModule('node:zlib')[decoder](body, { maxOutputLength: LARGEST_BODY_BYTES });
  } catch {
    return body;
  }
}
