import { nameIn } from '../api/fields.js';
import type { Db } from '../context.js';
import type { Team } from './collections.js';

export function findTeam(db: Db, org: string, slug: string): Team | undefined {
  return db.teams.by('slug', nameIn(org, slug)).first();
}

/** The team and those above it, whose access it inherits. */
export function lineageOf(db: Db, teamId: number | null): Team[] {
  const team = teamId === null ? undefined : db.teams.get(teamId);
  return team ? [team, ...lineageOf(db, team.parent_team_id)] : [];
}
