import { readFileSync } from 'node:fs';
import { packagePath } from '../../../system/package-root.js';

/** What every workspace has beside the standard set. */
const SLACKS_OWN = `black_square bowtie cubimal_chick dusty_stick glitch_crab piggy pride shipit simple_smile slack
  slack_call squirrel thumbsup_all white_square`;

let standard: Map<string, string> | undefined;

/** Each name that needs no custom emoji, with the one that Slack shows for it: `thumbsup` is `+1`. */
export function standardEmoji(): ReadonlyMap<string, string> {
  if (!standard) {
    const groups: [string, ...string[]][] = JSON.parse(readFileSync(packagePath('dist', 'slack-emoji.json'), 'utf8'));
    standard = new Map(SLACKS_OWN.split(/\s+/).map((name) => [name, name]));
    for (const names of groups) for (const name of names) standard.set(name, names[0]);
  }
  return standard;
}

/** `+1::skin-tone-3` is `+1` and `::skin-tone-3`. */
export function splitSkinTone(name: string): [emoji: string, tone: string] {
  const tone = /::skin-tone-[2-6](-[2-6])?$/.exec(name)?.[0] ?? '';
  return [name.slice(0, name.length - tone.length), tone];
}
