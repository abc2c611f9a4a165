import { reference } from '../api/fields.js';
import { prose } from './mentions.js';

const ADDRESS = String.raw`(?:https://github\.com/([\w-]+/[\w.-]+)/(?:issues|pull)/|(?<![\w/&])([\w-]+/[\w.-]+)?#|\bGH-)(\d+)\b`;
const ANY_REFERENCE = new RegExp(ADDRESS, 'gi');
const CLOSING_REFERENCE = new RegExp(String.raw`\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+${ADDRESS}`, 'gi');

function matching(pattern: RegExp, markdown: string, repo: string): string[] {
  return [...prose(markdown).matchAll(pattern)].map(([, linked, named, number]) =>
    reference(linked ?? named ?? repo, Number(number)).toLowerCase(),
  );
}

/** The threads that a text written in `repo` points to, each like `acme/app#12` in lower case. */
export function referencesIn(markdown: string, repo: string): string[] {
  return matching(ANY_REFERENCE, markdown, repo);
}

/** Those of them that follow a keyword such as "fixes". */
export function closingReferencesIn(markdown: string, repo: string): string[] {
  return matching(CLOSING_REFERENCE, markdown, repo);
}
