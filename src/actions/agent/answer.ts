import { isObject } from '../../model/json.js';

/** What npm and pnpm print before a script: its name and its command. A criterion must not find its words in them. */
const SCRIPT_BANNERS = /^(?:\r?\n> \S+(?: \S.*)?\r?\n> .+\r?\n\r?\n)+/;
const YARN_FRAME = /^yarn run v[\d.]+\r?\n(?:\$ .*\r?\n)+([\s\S]*?)(?:Done in [\d.]+s\.\s*)?$/;

interface JsonBlock {
  start: number;
  end: number;
  value: unknown;
}

/**
 * The agent's answer: the last JSON object in its output that has `text` or `payloads`, else the lines outside
 * JSON objects, else the whole output.
 */
export function answerOf(output: string): string {
  const stdout = output.replace(SCRIPT_BANNERS, '').replace(YARN_FRAME, '$1');
  const blocks = jsonBlocksOf(stdout);
  const stated = blocks.map(({ value }) => statedAnswer(value)).findLast((answer) => answer !== undefined);
  if (stated !== undefined) return stated;
  const logRecords = blocks.filter((block) => standsAlone(stdout, block));
  const prose = [...logRecords, { start: stdout.length }].map(({ start }, position) =>
    stdout.slice(logRecords[position - 1]?.end ?? 0, start),
  );
  const lines = prose.flatMap((text) => text.split('\n')).map((line) => line.trim());
  return lines.filter(Boolean).join('\n') || stdout.trim();
}

function statedAnswer(value: unknown): string | undefined {
  if (!isObject(value)) return undefined;
  const texts = Array.isArray(value.payloads) ? value.payloads.flatMap(textOf) : [];
  return texts.length > 0 ? texts.join('\n') : textOf(value)[0];
}

function textOf(payload: unknown): string[] {
  const text = isObject(payload) ? payload.text : payload;
  return typeof text === 'string' ? [text] : [];
}

/** An object inside a sentence is part of what the agent said. */
function standsAlone(text: string, { start, end }: JsonBlock): boolean {
  return (start === 0 || text[start - 1] === '\n') && (end === text.length || '\r\n'.includes(text.charAt(end)));
}

/** The outermost JSON objects among other text, found in one pass. */
function jsonBlocksOf(text: string): JsonBlock[] {
  const open: number[] = [];
  const spans: [start: number, end: number][] = [];
  let inString = false;
  for (let position = 0; position < text.length; position += 1) {
    const character = text[position];
    if (inString) {
      // No JSON string holds a line break, so a stray quote in a log line cannot hide the lines after it.
      if (character === '"' || character === '\n') inString = false;
      else if (character === '\\' && text[position + 1] !== '\n') position += 1;
    } else if (character === '"') {
      inString = open.length > 0;
    } else if (character === '{') {
      open.push(position);
    } else if (character === '}' && open.length > 0) {
      const start = open.pop() as number;
      while ((spans.at(-1)?.[0] ?? -1) > start) spans.pop();
      spans.push([start, position + 1]);
    }
  }
  return spans.flatMap(([start, end]) => {
    try {
      return { start, end, value: JSON.parse(text.slice(start, end)) };
    } catch {
      return [];
    }
  });
}
