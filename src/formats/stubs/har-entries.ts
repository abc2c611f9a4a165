import { isUtf8 } from 'node:buffer';
import * as z from 'zod';
import { InputError } from '../../model/errors.js';
import { schemaProblems } from '../../model/schema-problems.js';
import type { Data, DataPath } from '../data.js';
import { METHODS } from './routes.js';

const pairs = z.array(z.object({ name: z.string(), value: z.string().catch('') })).nullish();
const text = z.string().nullish();

/** Only what a stub needs. Browsers leave out much that HAR 1.2 requires. */
const entrySchema = z.object({
  startedDateTime: text,
  _resourceType: text,
  request: z.object({
    method: z.string(),
    url: z.string(),
    headers: pairs,
    cookies: pairs,
    postData: z.object({ mimeType: text, text, params: pairs }).nullish(),
  }),
  response: z
    .object({
      status: z.number().nullish(),
      headers: pairs,
      cookies: pairs,
      content: z.object({ mimeType: text, text, encoding: text, size: z.number().nullish() }).nullish(),
    })
    .nullish(),
});

const harSchema = z.object({ log: z.object({ entries: z.array(entrySchema) }) });

export type HarEntry = z.infer<typeof entrySchema>;
export type Pairs = z.infer<typeof pairs>;

const ASSET_MEDIA = /^(image|font|audio|video)\/|css|script|html|wasm|font|manifest/i;
const ASSET_PATH = /\.([cm]?js|css|map|png|jpe?g|gif|svg|ico|webp|avif|woff2?|ttf|otf|wasm|webmanifest)$/i;
const BROWSER_BUSINESS = /^(preflight|ping|websocket|manifest|script|stylesheet|image|font|media)$/i;

/** In the order in which they were sent. */
export function entriesIn(data: Data): HarEntry[] {
  const parsed = harSchema.safeParse(data.value);
  if (!parsed.success) {
    const issues = parsed.error.issues.slice(0, 1);
    const line = data.lineOf((issues[0]?.path ?? []) as DataPath);
    const remedy = 'Export the HAR again.';
    throw new InputError(
      schemaProblems(harSchema, { issues }).map((found) => ({ ...found, file: data.file, line, remedy })),
    );
  }
  const startOf = ({ startedDateTime }: HarEntry): number => Date.parse(startedDateTime ?? '');
  return parsed.data.log.entries.sort((a, b) => startOf(a) - startOf(b) || 0);
}

/** Whether a program asked for it and got an answer. Preflights, pages and their assets are the browser's business. */
export function isApiCall({ request, response, _resourceType }: HarEntry): boolean {
  const method = request.method.toUpperCase();
  const kind = _resourceType ?? '';
  const status = response?.status ?? 0;
  if (!/^https?:/i.test(request.url) || !URL.canParse(request.url) || status < 200 || status > 599) return false;
  if (method === 'OPTIONS' || !METHODS.includes(method) || BROWSER_BUSINESS.test(kind)) return false;
  if (method !== 'GET') return true;
  if (ASSET_PATH.test(new URL(request.url).pathname)) return false;
  const media = response?.content?.mimeType ?? '';
  if (kind === 'document') return /json/i.test(media);
  return /^(xhr|fetch)$/i.test(kind) || !ASSET_MEDIA.test(media);
}

/** Bytes only when it is not text. Undefined when the exporter left the body out. */
export function responseBodyOf({ response }: HarEntry): string | Buffer | undefined {
  const { text, encoding, size } = response?.content ?? {};
  if (!text) return (size ?? 0) > 0 || response?.status === 304 ? undefined : '';
  if (encoding !== 'base64') return text;
  const bytes = Buffer.from(text, 'base64');
  return isUtf8(bytes) ? bytes.toString() : bytes;
}

/** Some exporters give a form only as its fields. */
export function requestTextOf({ request: { postData } }: HarEntry): string {
  const fields = (postData?.params ?? []).map(({ name, value }): [string, string] => [name, value]);
  return postData?.text || new URLSearchParams(fields).toString();
}
