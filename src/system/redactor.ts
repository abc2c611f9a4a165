import { isObject } from '../model/json.js';
import { escapeForRegExp } from '../model/text.js';
import type { Environment } from './process/run-process.js';
import { SECRET_SHAPES, secretsIn } from './secrets.js';

const SHORTEST_ENCODED_SECRET = 10;
const NOTHING = '(?!)';
/** In JSON text a line break is `\n`, whose letter hides the start of the next word. */
const WORD_START = String.raw`(?:\b|(?<=\\[nrt]))`;
const SHAPES = new RegExp(SECRET_SHAPES.map(({ source }) => source.replaceAll('\\b', WORD_START)).join('|'));

/** Takes secrets out of whatever is stored, shown or sent to a model. */
export class Redactor {
  /** Each spelling of a secret, with its variable's name. */
  private readonly names = new Map<string, string>();
  private patterns: { learnt: RegExp; all: RegExp } | undefined;

  /** Remembers the secrets among these variables. */
  learn(environment: Environment): this {
    for (const { name, value } of secretsIn(environment)) {
      for (const spelling of spellingsOf(value)) this.names.set(spelling, name);
    }
    this.patterns = undefined;
    return this;
  }

  text(text: string): string {
    return text.replace(this.compiled().all, (found) => `[redacted ${this.names.get(found) ?? 'credential'}]`);
  }

  /** `value` as JSON. Only its texts change, so the result always parses. */
  json(value: unknown, indent?: number): string {
    const text = JSON.stringify(value, null, indent);
    // Searching the whole is far cheaper than searching each text, and two narrow searches than one wide one.
    if (!SHAPES.test(text) && !this.compiled().learnt.test(text)) return text;
    return JSON.stringify(value, (_, part) => this.redactPart(part), indent);
  }

  /** A copy of plain data without its secrets. */
  value<Value>(value: Value): Value {
    return JSON.parse(this.json(value));
  }

  private redactPart(part: unknown): unknown {
    if (typeof part === 'string') return this.text(part);
    if (!isObject(part)) return part;
    // A password such as "answer" must not rename our own fields, which are all plain words.
    const redactKey = (key: string): string => (/^[a-z]{1,16}$/i.test(key) ? key : this.text(key));
    return Object.fromEntries(Object.entries(part).map(([key, field]) => [redactKey(key), field]));
  }

  private compiled(): { learnt: RegExp; all: RegExp } {
    if (!this.patterns) {
      const longestFirst = [...this.names.keys()].sort((a, b) => b.length - a.length);
      const learnt = longestFirst.map(escapeForRegExp).join('|') || NOTHING;
      this.patterns = { learnt: new RegExp(learnt), all: new RegExp(`${learnt}|${SHAPES.source}`, 'g') };
    }
    return this.patterns;
  }
}

/** A secret as it is, and as it appears in JSON, in JSON within JSON, in a URL and in base64. */
function spellingsOf(secret: string): string[] {
  const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
  const inForm = new URLSearchParams([['', secret]]).toString().slice(1);
  return [
    secret,
    inJson(secret),
    inJson(inJson(secret)),
    encodeURIComponent(secret),
    inForm,
    ...base64Spellings(secret),
  ];
}

/** Base64 spells the same bytes three ways, by where they start. The edges depend on the neighbours, so they go. */
function base64Spellings(secret: string): string[] {
  const bytes = Buffer.from(secret);
  const spellings = [0, 1, 2].map((offset) => {
    const encoded = Buffer.concat([Buffer.alloc(offset), bytes]).toString('base64');
    return encoded.slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3));
  });
  return spellings.filter((spelling) => spelling.length >= SHORTEST_ENCODED_SECRET);
}
