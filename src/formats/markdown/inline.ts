/** The marks within a line that the readers of criteria and of Config both meet. */

/** Word processors turn a hyphen into a dash or a dot, and people leave out the space before a tag. */
export const BULLET = /^(?:[-*+•◦▪–—]|\d{1,9}[.)])(?:\s+|$|(?=\[))/;

const QUOTATION = /"[^"]*"|“[^“”]*”|`[^`]*`|(?<!\w)'[^']*'|‘[^‘’]*’/g;
const QUOTATION_OR_COMMENT = new RegExp(`${QUOTATION.source}| ?<!--(?:(?!<!--).)*?-->`, 'g');

export function indentOf(text: string): number {
  return (/^\s*/.exec(text)?.[0] ?? '').replaceAll('\t', '    ').length;
}

export function isRule(text: string): boolean {
  return /^([-*_=])(\s*\1){2,}$/.test(text);
}

/** Blanks out quoted words, and keeps every other character in its place. */
export function withoutQuotations(text: string): string {
  return text.replace(QUOTATION, (quotation) => '"'.repeat(quotation.length));
}

/** A comment in quotes is kept, since a criterion may look for one in an issue's body. */
export function withoutInlineComments(text: string): string {
  if (!text.includes('-->')) return text;
  return text.replace(QUOTATION_OR_COMMENT, (found) => (found.endsWith('-->') ? '' : found));
}
