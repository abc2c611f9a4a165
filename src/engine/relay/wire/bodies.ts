import type { IncomingHttpHeaders } from 'node:http';
import type { Json } from '../../../model/json.js';

const DECODERS = { gzip: 'unzipSync', deflate: 'unzipSync', br: 'brotliDecompressSync' } as const;

/** A body without its compression. One that cannot be undone stays as it is, and so is never taken for JSON. */
export function decoded(body: Buffer, headers: IncomingHttpHeaders): Buffer {
  const decoder = DECODERS[headers['content-encoding']?.toLowerCase() as keyof typeof DECODERS];
  if (!decoder) return body;
  try {
    return process.getBuiltinModule('node:zlib')[decoder](body);
  } catch {
    return body;
  }
}

export function parseJson(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
