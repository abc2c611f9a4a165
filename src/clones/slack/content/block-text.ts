import { type Fields, isObject } from '../../../model/json.js';

/**
 * Fields whose values nobody reads. Every other string counts, so that text in a kind of block that we do not know
 * cannot slip past a criterion.
 */
const UNSEEN =
  /^(type|style|color|id|ts|value|format|language|align|mrkdwn_in|filter|source|initial_\w+|\w+_id|\w+_type)$/;

/** Rich text spells as elements what other text spells in markup. */
const INLINE_MARKUP: Record<string, (element: Fields) => string> = {
  text: ({ text }) => `${text}`,
  user: ({ user_id }) => `<@${user_id}>`,
  channel: ({ channel_id }) => `<#${channel_id}>`,
  usergroup: ({ usergroup_id }) => `<!subteam^${usergroup_id}>`,
  broadcast: ({ range }) => `<!${range}>`,
  emoji: ({ name }) => `:${name}:`,
  link: ({ url, text }) => (text ? `<${url}|${text}>` : `<${url}>`),
};

const RUNS_OF_TEXT = new Set<unknown>(['rich_text_section', 'rich_text_quote', 'rich_text_preformatted']);

function linesOf(node: unknown): string[] {
  if (typeof node === 'string') return node === '' ? [] : [node];
  if (Array.isArray(node)) return node.flatMap(linesOf);
  if (!isObject(node)) return [];
  const type = String(node.type);
  if (Object.hasOwn(INLINE_MARKUP, type)) return linesOf(INLINE_MARKUP[type]?.(node));
  if (RUNS_OF_TEXT.has(type)) return [linesOf(node.elements).join('')];
  // A button's `value` is hidden, but that of an attachment's field or a table's number is shown.
  const showsValue = (node.type === undefined && node.text === undefined) || type === 'raw_number';
  return Object.entries(node).flatMap(([field, value]) => {
    if (field === 'value' && showsValue) return linesOf(String(value ?? ''));
    return UNSEEN.test(field) ? [] : linesOf(value);
  });
}

/** All the text that blocks and attachments show, in Slack's markup. */
export function blockText(blocks: readonly Fields[], attachments: readonly Fields[]): string {
  if (blocks.length === 0 && attachments.length === 0) return '';
  return linesOf([blocks, attachments]).join('\n');
}
