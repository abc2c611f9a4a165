import { type Entry, entriesOf, parseData } from '../data.js';
import type { Problems } from '../problems.js';
import { plainName, unquoted } from '../values.js';
import { fencesIn, parseFence } from './fences.js';
import { BULLET, indentOf, isRule, withoutInlineComments } from './inline.js';
import type { Line } from './lines.js';

const FRONT_MATTER = /^\s*---[ \t]*\n(.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|$)/s;
/** `runs: 3`, also with the key in bold or back-ticks, or with an equals sign. */
const KEY_AND_VALUE = /^[*_`"]*([$\p{L}][\p{L}\d _-]{0,60}?)[*_`"]*\s*[:=](?:\*\*|__)?(.*)$/u;

interface Written {
  key: string;
  value: string;
  line: Line;
  isBullet: boolean;
  /** The lines beneath a key that has no value of its own. */
  block: Line[];
}

export interface FrontMatter {
  yaml: string;
  firstLine: number;
  /** The lines that it takes up, with its rules. */
  length: number;
}

export function frontMatterOf(text: string): FrontMatter | undefined {
  const [whole, yaml = ''] = FRONT_MATTER.exec(text) ?? [];
  if (whole === undefined) return undefined;
  const firstLine = whole.slice(0, whole.indexOf('---')).split('\n').length + 1;
  return { yaml, firstLine, length: whole.trimEnd().split('\n').length };
}

export async function frontMatterEntries({ yaml, firstLine }: FrontMatter, file: string): Promise<Entry[]> {
  const data = await parseData(yaml, 'yaml', { file, firstLine });
  return data.value === null ? [] : entriesOf(data);
}

/** Reads bare lines, bullets and fences. The plain forms never load the YAML parser, which is slow to start. */
export async function configEntries(lines: Line[], file: string, problems: Problems): Promise<Entry[]> {
  const entries: Entry[] = [];
  for (const fence of fencesIn(lines)) {
    await problems.attempt({}, async () => entries.push(...entriesOf(await parseFence(fence, file))));
  }
  for (const written of writtenKeys(lines, file, problems)) {
    const at = { file, line: written.line.number, place: written.key };
    await problems.attempt(at, async () => entries.push({ key: written.key, value: await valueIn(written, file), at }));
  }
  return withFaultsJoined(entries);
}

function writtenKeys(lines: Line[], file: string, problems: Problems): Written[] {
  const keys: Written[] = [];
  for (const source of lines) {
    const line = { ...source, text: withoutInlineComments(source.text).replace(/(^|\s)#(\s.*)?$/, '') };
    const text = line.text.trim();
    if (line.fence || line.heading || text === '' || isRule(text)) continue;
    const isBullet = BULLET.test(text);
    const last = keys.at(-1);
    if (last && belongsTo(last, line, isBullet)) {
      last.block.push(line);
      continue;
    }
    const [, key, value = ''] = KEY_AND_VALUE.exec(unquoted(text.replace(BULLET, ''))) ?? [];
    if (key) {
      keys.push({ key, value: value.trim(), line, isBullet, block: [] });
    } else {
      const remedy = 'Write it as key: value, as in "runs: 3". Put a remark in <!-- -->.';
      problems.add({ file, line: line.number, cause: 'this line of Config sets nothing', remedy });
    }
  }
  return keys;
}

function belongsTo(key: Written, line: Line, isBullet: boolean): boolean {
  const deeperBy = indentOf(line.text) - indentOf(key.line.text);
  return key.value === '' && (deeperBy > 0 || (deeperBy === 0 && isBullet && !key.isBullet));
}

async function valueIn({ value, line, block }: Written, file: string): Promise<unknown> {
  const parse = async (yaml: string, firstLine: number): Promise<unknown> => {
    const straightened = yaml.replaceAll('`', '').replace(/[“”]/g, '"').replace(/[‘’]/g, "'");
    return (await parseData(straightened, 'yaml', { file, firstLine })).value;
  };
  if (!block[0]) return /^(\[\s*)?\{/.test(value) ? parse(value, line.number) : value;
  const items = block.map(({ text }) => text.trim().replace(BULLET, ''));
  if (!items.some((item) => /:(\s|$)/.test(item))) return items;
  const asYaml = block.map(({ text }) => ' '.repeat(indentOf(text)) + text.trim().replace(BULLET, '- '));
  return parse(asYaml.join('\n'), block[0].number);
}

/** `fault:` can be repeated, as its flag can. */
function withFaultsJoined(entries: Entry[]): Entry[] {
  const [first, ...later] = entries.filter(({ key }) => /^faults?$/.test(plainName(key)));
  if (!first || later.length === 0) return entries;
  const others = entries.filter((entry) => entry !== first && !later.includes(entry));
  return [...others, { ...first, value: [first, ...later].map(({ value }) => value) }];
}
