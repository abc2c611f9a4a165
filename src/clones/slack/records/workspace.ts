import type { Database, State } from '../parts.js';
import type { Team } from '../rows.js';

export const DEFAULT_USER_ID = 'U0000AGENT1';
export const APP_ID = 'A0000AGENT1';

const ID_CHARACTERS = '0123456789ABCDEFGHJKLMNPQRSTUVWXYZ';

/** `prefix` tells the kind of record, as in Slack: U for a user, C for a channel. */
export function newId({ ids }: State, prefix: string): string {
  return `${prefix}0${ids.token(9, ID_CHARACTERS)}`;
}

export function teamOf(db: Database): Team {
  return db.team.all().first() as Team;
}

export function workspaceUrl(db: Database): string {
  return `https://${teamOf(db).domain}.slack.com/`;
}
