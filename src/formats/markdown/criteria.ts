import type { Located, Problems } from '../problems.js';
import { BULLET, indentOf, isRule, withoutInlineComments, withoutQuotations } from './inline.js';
import type { Line } from './lines.js';

const CHECKBOX = /^\[[ xX]?\]\s*/;
/** `[D]`, also in bold, in back-ticks, escaped, or with a colon after it. */
const TAG = /^([*_`]{0,2})\\?\[\s*([dp]!?)\s*\\?\]:?\1(?!\()\s*(?:[:–—-]\s)?\s*/i;
const LATER_TAG = /\s\[[DP]!?\](\s|$)/;
/** A tag with nothing before it but marks and numbering: `> 1.2 [D]`, `| [P] |`, `a) [D]`. */
const LEADING_TAG = /^\P{L}*(?:\p{L}[.)\]]\P{L}*)?\[\s*[dp]!?\s*\\?\](?!\()/iu;
const ENDS_IN_COLON = /:[*_]*$/;
const ALL_BOLD = /^(\*\*|__).+\1$/;
/** Set off as an aside: quoted, in italics, in brackets, or begun with "Note:". */
const MARKED_REMARK = /^(?:>|[*_]*(?:notes?|remark|nb|todo)[*_]*:)|^(?:_[^_].*_|\*[^*].*\*|\(.*\))\.?$/is;
/** It speaks of the criteria themselves, and has no number or quotation that a claim would. */
const REMARK_ON_CRITERIA =
  /^(?!.*[\d"“`]).*\b(?:criteri(?:a|on)|(?:all|each) of (?:these|the following) (?:must|should)|(?:these|the (?:next|last|following)) (?:checks?|ones?))\b/is;
const MOST_WORDS_IN_LABEL = 3;
const LONGEST_REMARK_LINES = 20;

interface Item {
  line: number;
  indent: number;
  /** `D` or `P`, with `!` if it must hold in every trial. */
  tag?: string;
  text: string;
}

/** Whether a line is plainly a criterion, wherever it stands. */
export function isTaggedCriterion(text: string): boolean {
  return LEADING_TAG.test(text);
}

/** Every line of the section becomes part of a criterion, is plainly not one, or is reported. */
export function readCriteria(lines: Line[], file: string, problems: Problems): Located<string>[] {
  const report = (line: number, cause: string, remedy: string): void => problems.add({ file, line, cause, remedy });
  const items = withGroupsResolved(itemsOf(lines, report));
  for (const { line, text } of items) {
    const [sentence = ''] = withoutQuotations(text).split('=>');
    if (LATER_TAG.test(sentence)) {
      report(
        line,
        'a tag stands within this criterion',
        'Give each criterion a bullet of its own, with its tag first.',
      );
    }
  }
  return items.map(({ line, tag, text }) => ({ value: tag ? `[${tag}] ${text}` : text, at: { file, line } }));
}

function itemsOf(lines: Line[], report: (line: number, cause: string, remedy: string) => void): Item[] {
  const items: Item[] = [];
  let open: Item | undefined;
  let followsBlank = false;
  let isInRemark = false;
  for (const [position, { number, text: written, heading, fence }] of lines.entries()) {
    const text = withoutInlineComments(written).trim();
    const item = itemOf(heading?.text ?? withoutInlineComments(written), number);
    if (fence) {
      const remedy = 'Write criteria as plain bullets, with any expression after => on the same bullet.';
      report(fence.line, 'a code fence among the criteria would not be checked', remedy);
    } else if (isRule(text) || (heading && !isTaggedCriterion(text))) {
      open = undefined;
    } else if (item && !(open && continuesExpression(open, item))) {
      open = item;
      items.push(item);
    } else if (open && text !== '' && (!followsBlank || indentOf(written) > open.indent)) {
      open.text = `${open.text} ${text}`.trim();
    } else if (text !== '') {
      open = undefined;
      isInRemark ||= isRemark(paragraphAt(lines, position));
      const remedy = 'Start it with "- " to make it one. End a lead-in with a colon, and start a remark with "Note:".';
      const isAside = !isTaggedCriterion(text) && (isInRemark || ENDS_IN_COLON.test(text) || isLabel(text));
      if (!isAside) report(number, 'this line among the criteria is not a criterion', remedy);
    }
    if (text === '' || item || heading) isInRemark = false;
    followsBlank = text === '';
  }
  return items;
}

/** Only so many lines are looked at, since this is asked at each line of a paragraph that is no remark. */
function paragraphAt(lines: Line[], start: number): string {
  const texts = lines.slice(start, start + LONGEST_REMARK_LINES).map(({ text }) => text.trim());
  const end = texts.findIndex((text) => text === '' || itemOf(text, 0));
  return texts.slice(0, end < 0 ? undefined : end).join(' ');
}

/** Any other paragraph may be a claim that lacks its bullet, and is never dropped. */
function isRemark(paragraph: string): boolean {
  return MARKED_REMARK.test(paragraph) || REMARK_ON_CRITERIA.test(paragraph);
}

/** A wrapped expression may go on with `+ 1` or `- 1`, which looks like a nested bullet. */
function continuesExpression(open: Item, item: Item): boolean {
  const isExpression = !open.tag?.startsWith('P') && withoutQuotations(open.text).includes('=>');
  return isExpression && !item.tag && item.indent > open.indent;
}

function itemOf(written: string, line: number): Item | undefined {
  const trimmed = written.replace(/^[\s>]+/, '').trimEnd();
  const afterBullet = trimmed.replace(BULLET, '').replace(BULLET, '').replace(CHECKBOX, '');
  const tagged = TAG.exec(afterBullet) ?? TAG.exec(afterBullet.replace(/^\*\*(.*)\*\*$/, '$1'));
  if (!tagged && afterBullet === trimmed) return undefined;
  const text = tagged ? tagged.input.slice(tagged[0].length) : afterBullet;
  return { line, indent: indentOf(written), tag: tagged?.[2]?.toUpperCase(), text: text.trim() };
}

/** `GitHub:` or `**Slack**`. Anything longer may be a claim, and is never dropped as a label. */
function isLabel(text: string): boolean {
  return (ENDS_IN_COLON.test(text) || ALL_BOLD.test(text)) && text.split(/\s+/).length <= MOST_WORDS_IN_LABEL;
}

/**
 * A nested bullet is a criterion of its own, and so is the one above it. There are two exceptions: untagged bullets
 * finish a sentence that ends with a colon, and a short label only groups what is under it.
 */
function withGroupsResolved(items: Item[]): Item[] {
  const resolved: Item[] = [];
  for (let position = 0; position < items.length; position += 1) {
    const item = items[position] as Item;
    const nested = nestedUnder(items, position);
    if (nested.length > 0 && item.text.endsWith(':') && nested.every(({ tag }) => !tag)) {
      resolved.push({ ...item, text: `${item.text} ${nested.map(({ text }) => text).join('; ')}` });
      position += nested.length;
    } else if (nested.length === 0 || item.tag || !isLabel(item.text)) {
      resolved.push(item);
    }
  }
  return resolved;
}

function nestedUnder(items: Item[], position: number): Item[] {
  const { indent } = items[position] as Item;
  let end = position + 1;
  while ((items[end]?.indent ?? -1) > indent) end += 1;
  return items.slice(position + 1, end);
}
