/** The marks within a line that the readers of criteria and of Config both meet. */

/** Word processors turn a hyphen into a dash or a dot, and people leave out the space before a tag. */
export const BULLET = /^(?:[-*+•◦▪–—]|\d{1,9}[.)])(?:\s+|$|(?=\[))/;

const QUOTATION = /"[^"]*"|“[^“”]*”|`[^`]*`|(?<!\w)'[^']*'|‘[^‘’]*’/g;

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
  const start = text.includes('<!--') ? withoutQuotations(text).indexOf('<!--') : -1;
  const end = start === -1 ? -1 : text.indexOf('-->', start);
  if (end === -1) return text;
  return text.slice(0, start).trimEnd() + withoutInlineComments(text.slice(end + '-->'.length));
}
