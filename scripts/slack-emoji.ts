import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const EMOJI_PACKAGE = 'node_modules/emoji-datasource';

/** Writes each standard emoji's names, the usual one first. */
export function writeSlackEmoji(root: string, dist: string): void {
  const emoji: { short_names: string[] }[] = JSON.parse(readFileSync(join(root, EMOJI_PACKAGE, 'emoji.json'), 'utf8'));
  writeFileSync(join(dist, 'slack-emoji.json'), JSON.stringify(emoji.map(({ short_names }) => short_names)));
}
