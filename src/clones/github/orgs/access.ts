import * as z from 'zod';
import { callerOf, findOrg, orgRoleOf } from '../accounts/accounts.js';
import type { Member, Org, Team } from '../accounts/collections.js';
import { findTeam, membersOf } from '../accounts/teams.js';
import { forbidden, found, notFound } from '../api/errors.js';
import type { Shape } from '../api/inputs.js';
import type { Acting } from '../context.js';

export interface TeamAddress {
  org: string;
  team_slug: string;
}

/** The caller's place in an organization. An app that is installed there has what its `members` permission gives. */
export function callerOrgRole({ db, actor }: Acting, org: string): Member['role'] | undefined {
  if (!actor.grant) return orgRoleOf(db, org, actor.login);
  const { installation_id, permissions } = actor.grant;
  if (db.installations.get(installation_id ?? 0)?.account !== org || !permissions.members) return undefined;
  return permissions.members === 'read' ? 'member' : 'admin';
}

/** An organization in which the caller has at least a role. */
export function openOrg(acting: Acting, name: string, needed: Member['role']): Org {
  callerOf(acting);
  const org = found(findOrg(acting.db, name));
  const role = callerOrgRole(acting, org.login);
  if (role === 'admin' || role === needed) return org;
  throw forbidden(`You must be ${needed === 'admin' ? 'an admin' : 'a member'} of the ${org.login} organization.`);
}

/** A secret team shows only to its members and the organization's owners. */
export function canSeeTeam(acting: Acting, team: Team): boolean {
  const role = callerOrgRole(acting, team.org);
  if (role !== 'member') return role === 'admin';
  return team.privacy === 'closed' || membersOf(acting.db, team).includes(callerOf(acting));
}

export function readTeam(acting: Acting, { org, team_slug }: TeamAddress): Team {
  callerOf(acting);
  const team = found(findTeam(acting.db, org, team_slug));
  if (!canSeeTeam(acting, team)) throw notFound();
  return team;
}

export function maintainTeam(acting: Acting, address: TeamAddress): Team {
  const team = readTeam(acting, address);
  const isMaintainer = acting.db.team_members.get(team.id, callerOf(acting))?.role === 'maintainer';
  if (isMaintainer || callerOrgRole(acting, team.org) === 'admin') return team;
  throw forbidden('You must be an organization owner or team maintainer.');
}

/** The input of an operation under `/orgs/{org}/teams/{team_slug}`. */
export function teamInput<More extends z.ZodRawShape>(more: More): z.ZodObject<Shape<TeamAddress> & More> {
  return z.object({ org: z.string(), team_slug: z.string(), ...more });
}
