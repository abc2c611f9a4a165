import * as z from 'zod';
import { DEFAULT_LOGIN } from '../accounts/accounts.js';
import { claimAccountId } from '../accounts/seeders.js';
import { createTeam, findTeam, grantTeam, joinTeam, slugOf, updateTeam } from '../accounts/teams.js';
import { type GitHubSeeder, type State, seeder } from '../context.js';
import { ROLE_NAMES, roleNamed } from '../repos/access.js';
import { badEntry, chosenId, claimId, orJust } from '../seeding/entries.js';
import { ensureOrg, ensureUser, keepDefaultUserInCharge, repoFor } from '../seeding/mentioned.js';

/** A list of logins, each of which may instead be `{ login, role }`. */
function people<Role extends string>(roles: readonly Role[]): z.ZodType<{ login: string; role?: Role }[]> {
  return z.array(orJust('login', z.strictObject({ login: z.string(), role: z.enum(roles).optional() }))).default([]);
}

function seedMember(state: State, org: string, name: string, role?: 'admin' | 'member'): string {
  const { db } = state;
  const { login } = ensureUser(state, name);
  db.members.put({ org, login, role: role ?? db.members.get(org, login)?.role ?? 'member', state: 'active' });
  if (login === DEFAULT_LOGIN) for (const repo of db.repos.by('owner', org)) keepDefaultUserInCharge(state, repo);
  return login;
}

export const orgSeeder: GitHubSeeder = seeder({
  key: 'orgs',
  schema() {
    const optionalText = z.string().nullish();
    return orJust(
      'login',
      z.strictObject({
        login: z.string(),
        id: chosenId(),
        name: optionalText,
        description: optionalText,
        email: optionalText,
        location: optionalText,
        blog: z.string().optional(),
        default_repository_permission: z.enum(['none', 'read', 'write', 'admin']).optional(),
        members_can_create_repositories: z.boolean().optional(),
        members: people(['admin', 'member']),
      }),
    );
  },
  add({ login, members, ...profile }, state) {
    claimAccountId(state, login, profile.id);
    const org = state.db.orgs.update(ensureOrg(state, login, profile.id), profile);
    for (const member of members) seedMember(state, org.login, member.login, member.role);
  },
});

export const memberSeeder: GitHubSeeder = seeder({
  key: 'members',
  schema: () => z.strictObject({ org: z.string(), login: z.string(), role: z.enum(['admin', 'member']).optional() }),
  add: ({ org, login, role }, state) => void seedMember(state, ensureOrg(state, org).login, login, role),
});

export const teamSeeder: GitHubSeeder = seeder({
  key: 'teams',
  schema: () =>
    z.strictObject({
      org: z.string(),
      id: chosenId(),
      name: z.string().optional(),
      slug: z.string().optional(),
      description: z.string().optional(),
      privacy: z.enum(['secret', 'closed']).optional(),
      parent: z.string().optional().describe("The parent team's slug"),
      members: people(['member', 'maintainer']),
      repos: z
        .array(z.union([z.string(), z.strictObject({ repo: z.string(), permission: z.enum(ROLE_NAMES).optional() })]))
        .default([]),
    }),
  add(entry, state) {
    const { db } = state;
    const { id, description, privacy, name = entry.slug } = entry;
    if (name === undefined) throw badEntry('this team has no name', 'Add "name".');
    const org = ensureOrg(state, entry.org).login;
    const parent = entry.parent === undefined ? undefined : findTeam(db, org, slugOf(entry.parent));
    if (entry.parent !== undefined && !parent)
      throw badEntry(`${org} has no team "${entry.parent}"`, 'List it before this one.');
    const slug = entry.slug ?? slugOf(name);
    const known = findTeam(db, org, slug);
    if (known && id !== undefined && id !== known.id)
      throw badEntry(`this team has the id ${known.id}`, 'Leave "id" out.');
    if (!known) claimId(state, 'team', id, (chosen) => db.teams.get(chosen));
    const settings = { description, privacy, parent_team_id: parent?.id };
    const stored = known
      ? updateTeam(state, known, settings)
      : createTeam(state, org, { ...settings, id, name: slug, privacy: privacy ?? 'closed' });
    const team = db.teams.update(stored, { name: entry.name });
    for (const { login, role = 'member' } of entry.members) joinTeam(db, team, seedMember(state, org, login), role);
    for (const grant of entry.repos) {
      const { repo, permission = 'write' } = typeof grant === 'string' ? { repo: grant } : grant;
      grantTeam(db, team, repoFor(state, { repo, owner: org }), roleNamed(permission));
    }
  },
});
