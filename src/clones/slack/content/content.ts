import * as z from 'zod';
import { isObject } from '../../../model/json.js';
import { Gap } from '../../../world/exchange.js';
import { decoded, flag, json, optionalText, type Shape, text } from '../arguments.js';
import { reasons, refuse } from '../errors.js';
import type { State } from '../parts.js';
import type { Message } from '../rows.js';
import { blockProblems } from './block-kit.js';
import { withNamesLinked } from './markup.js';

const MOST_ATTACHMENTS = 100;
const LONGEST_MARKDOWN = 12_000;

/** What a message says. */
export type Content = Pick<Message, 'text' | 'blocks' | 'attachments' | 'metadata' | 'files'>;

/** Every message without blocks, files or replies shares this list. */
export const NONE = Object.freeze([]) as never[];

export function textContent(text: string): Content {
  return { text, blocks: NONE, attachments: NONE, metadata: null, files: NONE };
}

export interface ContentInput {
  text?: string | undefined;
  markdown_text?: string | undefined;
  blocks?: unknown;
  attachments?: unknown;
  metadata?: unknown;
  link_names?: boolean | undefined;
  parse?: string | undefined;
}

export function contentArguments(): z.ZodObject<Shape<ContentInput>> {
  return z.object({
    text: text().optional().describe('The message, in Slack mrkdwn. With blocks, the text of its notification'),
    markdown_text: optionalText().describe('The message in standard Markdown, in place of text and blocks'),
    blocks: json('array', 'A list of Block Kit blocks'),
    attachments: json('array', 'A list of attachments'),
    metadata: json('object', 'An object with event_type and event_payload'),
    link_names: flag(),
    parse: optionalText(),
  });
}

function objectsOf(value: unknown, error: string): Record<string, unknown>[] {
  const list = decoded(value);
  // Stored rows are frozen, and the call log must keep what was sent.
  return Array.isArray(list) && list.every(isObject) ? structuredClone(list) : refuse(error);
}

function checkBlocks(blocks: Content['blocks'], pointer: string, error: string): void {
  const problems = blockProblems(blocks, pointer);
  if (problems.length > 0) refuse(error, { errors: problems, ...reasons(...problems) });
}

export function readBlocks(state: State, value: unknown): Content['blocks'] {
  if (value === undefined) return NONE;
  const blocks = objectsOf(value, 'invalid_blocks_format');
  checkBlocks(blocks, '/blocks', 'invalid_blocks');
  return blocks.map((block) => ({ ...block, block_id: block.block_id ?? state.ids.token(5) }));
}

function readAttachments(value: unknown): Content['attachments'] {
  if (value === undefined) return NONE;
  const attachments = objectsOf(value, 'invalid_attachments');
  if (attachments.length > MOST_ATTACHMENTS) refuse('too_many_attachments');
  return attachments.map((attachment, position) => {
    if (attachment.blocks) {
      const blocks = objectsOf(attachment.blocks, 'invalid_attachments');
      checkBlocks(blocks, `/attachments/${position}/blocks`, 'invalid_attachments');
    }
    return { ...attachment, id: position + 1 };
  });
}

function readMetadata(value: unknown): Content['metadata'] {
  if (value === undefined) return null;
  const metadata = decoded(value);
  if (!isObject(metadata)) refuse('invalid_metadata_format');
  if (Object.keys(metadata).length === 0) return null;
  if (metadata.entities) throw new Gap('Work Object entities in metadata');
  if (typeof metadata.event_type !== 'string' || !isObject(metadata.event_payload)) refuse('invalid_metadata_schema');
  return structuredClone(metadata);
}

function readText({ db }: State, input: ContentInput): string {
  const { text = '', markdown_text, link_names, parse } = input;
  if (markdown_text === undefined) return link_names || parse === 'full' ? withNamesLinked(db, text) : text;
  if (text !== '' || input.blocks !== undefined) refuse('markdown_text_conflict');
  return markdown_text.length > LONGEST_MARKDOWN ? refuse('msg_too_long') : markdown_text;
}

export function readContent(state: State, input: ContentInput): Content {
  return {
    text: readText(state, input),
    blocks: readBlocks(state, input.blocks),
    attachments: readAttachments(input.attachments),
    metadata: readMetadata(input.metadata),
    files: NONE,
  };
}

export function requireSomething(content: Content): Content {
  const { text, blocks, attachments, files } = content;
  return text === '' && blocks.length + attachments.length + files.length === 0 ? refuse('no_text') : content;
}
