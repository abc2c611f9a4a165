import { escapeForRegExp } from '../../../model/text.js';
import { Gap } from '../../../world/exchange.js';
import { readable } from '../content/markup.js';
import { refuse } from '../errors.js';
import type { Context } from '../parts.js';
import type { Message } from '../rows.js';
import { modifierTest } from './modifiers.js';

const TERM = /(-?)(?:([a-z]+):)?(?:["“]([^"”]*)["”]?|(\S+))/gi;
const WORD_START = String.raw`(?<![\p{L}\p{N}])`;
const WORD_END = String.raw`(?![\p{L}\p{N}])`;
const ENDINGS = '(?:e|e?s|.?ed|.?ing|ments?)?';

/** What a search looks at: some text, and the message that holds it, which a file that is not shared lacks. */
export interface Candidate {
  text: string;
  message: Message | undefined;
}

type Test = (candidate: Candidate) => boolean;

export interface Query {
  matches: Test;
  /** Marks the words that matched, as Slack does. */
  highlighted(text: string): string;
}

/** Slack finds "deploys" and "deployed" for "deploy". Quotes ask for the very words, and `*` for any ending. */
function wordPattern(word: string, isQuoted: boolean): string {
  if (isQuoted) return `${WORD_START}${escapeForRegExp(word.trim()).replace(/\s+/g, '\\s+')}${WORD_END}`;
  if (word.endsWith('*')) return `${WORD_START}${escapeForRegExp(word.slice(0, -1))}[\\p{L}\\p{N}]*`;
  // Scripts that put no spaces between words have no edges to look for.
  if (/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u.test(word)) return escapeForRegExp(word);
  const stem = word.replace(/(?<=\p{L}{3})(ments?|ing|ed|es|e|(?<!s)s)$/iu, '');
  return `${WORD_START}(?:${escapeForRegExp(word)}|${escapeForRegExp(stem)}${ENDINGS})${WORD_END}`;
}

/** Every term must hold, except that those joined by OR, and repeats of `in:` or `from:`, are alternatives. */
export function parseQuery(query: string, context: Context): Query {
  if (query.trim() === '') refuse('no_query');
  const groups = new Map<string | number, Test[]>();
  const patterns: string[] = [];
  let previous: Test[] | undefined;
  let joinsPrevious = false;
  for (const [whole, minus, name = '', quoted, bare = ''] of query.matchAll(TERM)) {
    if (whole === 'OR' || whole === 'AND') {
      joinsPrevious = whole === 'OR';
      continue;
    }
    if (/^-?\(/.test(whole) && /\s(OR|AND)\s/.test(query)) throw new Gap('parentheses in a search');
    const modifier = name.toLowerCase();
    const onMessage = modifierTest(modifier, quoted ?? bare, context);
    let test: Test = ({ message }) => message !== undefined && Boolean(onMessage?.(message));
    if (!onMessage) {
      const word = readable(context.db, `${name && `${name}:`}${quoted ?? bare}`);
      const pattern = new RegExp(wordPattern(word, quoted !== undefined), 'iu');
      test = ({ text }) => pattern.test(text);
      if (!minus) patterns.push(pattern.source);
    }
    const key = !minus && ['in', 'from'].includes(modifier) ? modifier : groups.size;
    if (!(joinsPrevious && previous)) {
      previous = groups.get(key) ?? [];
      groups.set(key, previous);
    }
    previous.push(minus ? (candidate) => !test(candidate) : test);
    joinsPrevious = false;
  }
  const required = [...groups.values()];
  const anyWord = new RegExp(patterns.join('|') || '(?!)', 'giu');
  return {
    matches: (candidate) => required.every((alternatives) => alternatives.some((test) => test(candidate))),
    highlighted: (text) => text.replace(anyWord, '\uE000$&\uE001'),
  };
}
