import type { Database } from '../parts.js';
import { channelNamed } from '../records/conversations.js';
import { userNamed } from '../records/users.js';

/** A mention or link in Slack's markup: `<@U1>`, `<#C1|general>`, `<!here>`, `<https://example.com|label>`. */
const CONTROL = String.raw`<((?:[@#!]|[a-zA-Z][\w+.-]{0,30}:)[^<>|\s]*)(?:\|([^<>]*))?>`;
const ENTITIES: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>' };
const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };
const ENTITY = '&(?:amp|lt|gt);';
const BARE_URL = String.raw`https?://[^\s<>|\x60]*[^\s<>|\x60.,;:!?)'"*_~]`;

const READ_AS_SOMETHING_ELSE = new RegExp(`${CONTROL}|${ENTITY}`, 'g');
const CHANGED_BY_SLACK = new RegExp(`${CONTROL}|${ENTITY}|(${BARE_URL})|[&<>]`, 'g');
const BARE_NAME = new RegExp(String.raw`${CONTROL}|(?<![^\s(])([@#][^\s<>,;:!?()'"]*[^\s<>,;:!?()'".])`, 'g');

function nameOfTarget(db: Database, target: string): string | undefined {
  const id = target.slice(1);
  if (target.startsWith('@')) return `@${db.users.get(id)?.name ?? id}`;
  if (target.startsWith('#')) return `#${db.channels.get(id)?.name ?? id}`;
  if (/^!(here|channel|everyone)$/.test(target)) return `@${id}`;
  const group = target.startsWith('!subteam^') && db.usergroups.get(target.slice('!subteam^'.length));
  return group ? `@${group.handle}` : undefined;
}

function withoutEntities(text: string): string {
  return text.replace(/&(?:amp|lt|gt);/g, (entity) => ENTITIES[entity] ?? entity);
}

/** The text as a person reads it, with names for mentions. A link keeps its address. */
export function readable(db: Database, text: string): string {
  if (!/[<&]/.test(text)) return text;
  return text.replace(READ_AS_SOMETHING_ELSE, (match, target?: string, label?: string) => {
    if (!target) return withoutEntities(match);
    if (target.startsWith('!date^') && label) return label;
    return nameOfTarget(db, target) ?? withoutEntities(label ? `${label} (${target})` : target);
  });
}

/** The text as Slack gives it back: `&`, `<` and `>` escaped, and bare URLs made links. */
export function escaped(text: string): string {
  if (!/[&<>]|:\/\//.test(text)) return text;
  return text.replace(CHANGED_BY_SLACK, (match, _target, _label, url?: string) => {
    if (url) return `<${url.replace(/&(?!amp;)/g, '&amp;')}>`;
    return ESCAPES[match] ?? match;
  });
}

function targetOfName(db: Database, word: string): string | undefined {
  const name = word.slice(1);
  if (word.startsWith('#')) {
    const channel = channelNamed(db, name);
    return channel && `#${channel.id}`;
  }
  if (/^(here|channel|everyone)$/.test(name)) return `!${name}`;
  const group = db.usergroups.all().find(({ handle }) => handle === name);
  if (group) return `!subteam^${group.id}`;
  const user = userNamed(db, name);
  return user && `@${user.id}`;
}

/** Turns `@here`, `@handle` and `#channel` into mentions, as `link_names` asks. */
export function withNamesLinked(db: Database, text: string): string {
  return text.replace(BARE_NAME, (match, _target, _label, word?: string) => {
    const target = word && targetOfName(db, word);
    return target ? `<${target}>` : match;
  });
}
