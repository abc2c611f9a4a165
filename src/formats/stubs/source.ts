import { isObject } from '../../model/json.js';
import { type Data, languageOf, parseData } from '../data.js';
import { MIB, readText } from '../text-file.js';

const LARGEST_SOURCE = 128 * MIB;
const FOREIGN_KEY = /(?:^|[{,])[ \t]*["']?(?:openapi|swagger)["']?\s*:\s*["']?\d|^\{\s*"log"\s*:/m;

/** Reads a stub, an OpenAPI file or a HAR. */
export function readSource(path: string, file: string): Promise<Data> {
  const text = readText(path, file, LARGEST_SOURCE);
  return parseData(text, languageOf(path), { file, firstLine: 1, isForeign: FOREIGN_KEY.test(text) });
}

export function foreignKindOf({ value }: Data): 'openapi' | 'har' | undefined {
  if (!isObject(value)) return undefined;
  if ('openapi' in value || 'swagger' in value) return 'openapi';
  return 'log' in value ? 'har' : undefined;
}
