import * as z from 'zod';
import { seedTime } from '../../../world/parameters.js';
import { DEFAULT_LOGIN } from '../accounts/accounts.js';
import { seedFiles, seedRepoCode } from '../code/seeders.js';
import { type GitHubSeeder, type State, seeder } from '../context.js';
import { labelEntries, seedLabel } from '../labels/seeders.js';
import {
  badEntry,
  chosenId,
  claimId,
  earliest,
  loginOf,
  orJust,
  type Person,
  person,
  timeOf,
} from '../seeding/entries.js';
import { ensureRepo, ensureUser, inRepo, repoFor } from '../seeding/mentioned.js';
import { findRepo, ROLE_NAMES, roleNamed } from './access.js';
import { type Repo, repoSettings } from './collections.js';
import { visibilityOf } from './repos.js';

const PERMISSIONS = [...ROLE_NAMES, 'none'] as const;
type Permission = (typeof PERMISSIONS)[number];

function seedCollaborator(state: State, repo: Repo, someone: Person, permission: Permission = 'write'): void {
  const { db } = state;
  const row = { repo: repo.full_name, login: ensureUser(state, someone).login };
  const role = permission === 'none' ? null : roleNamed(permission);
  if (row.login === DEFAULT_LOGIN) db.fixed_roles.put({ ...row, permission: role });
  if (role) db.collaborators.put({ ...row, permission: role });
  else db.collaborators.delete({ ...row, permission: 'read' });
}

function fullNameOf(fullName: string | undefined, owner: Person | undefined, name: string | undefined): string {
  if (fullName !== undefined) return fullName;
  if (name === undefined) throw badEntry('this repository has no name', 'Add one, as in "full_name": "acme/app".');
  return name.includes('/') ? name : `${loginOf(owner ?? DEFAULT_LOGIN)}/${name}`;
}

const repos = seeder({
  key: 'repos',
  schema() {
    const optionalText = z.string().optional();
    const permission = z.enum(PERMISSIONS).optional();
    const time = seedTime().optional();
    return orJust(
      'full_name',
      z.strictObject({
        full_name: optionalText,
        owner: person().optional(),
        name: optionalText,
        id: chosenId(),
        description: z.string().nullish(),
        homepage: z.string().nullish(),
        private: z.boolean().optional(),
        visibility: z.enum(['public', 'private', 'internal']).optional(),
        archived: z.boolean().optional(),
        default_branch: optionalText,
        language: z.string().nullish(),
        license: z.string().nullish(),
        topics: z.array(z.string()).optional(),
        stargazers_count: z.number().int().nonnegative().optional(),
        ...repoSettings.partial().shape,
        created_at: time,
        updated_at: time,
        pushed_at: time,
        files: seedFiles(),
        empty: z.boolean().optional().describe('True leaves it with no branch and no commit'),
        labels: labelEntries().optional(),
        collaborators: z.array(z.union([z.string(), z.strictObject({ login: z.string(), permission })])).optional(),
        permission: permission.describe("The default user's role. It is admin unless this says otherwise"),
      }),
    );
  },
  add({ full_name, owner, name, labels = [], collaborators, permission, files, empty, ...fields }, state) {
    const { db } = state;
    const fullName = fullNameOf(full_name, owner, name);
    if (findRepo(db, fullName)?.id !== fields.id) claimId(state, 'repo', fields.id, (id) => db.repos.get(id));
    const known = ensureRepo(state, fullName, { id: fields.id, listsCollaborators: collaborators !== undefined });
    const updatedAt = timeOf(state, fields.updated_at ?? fields.pushed_at) ?? known.updated_at;
    const pushedAt = timeOf(state, fields.pushed_at ?? fields.updated_at) ?? known.pushed_at;
    const repo = db.repos.update(known, {
      ...fields,
      ...visibilityOf(fields),
      description: fields.description ?? undefined,
      homepage: fields.homepage ?? undefined,
      created_at: timeOf(state, fields.created_at) ?? earliest(known.created_at, updatedAt, pushedAt),
      updated_at: updatedAt,
      pushed_at: pushedAt,
    });
    seedRepoCode(state, known, repo, { files, empty });
    for (const label of labels) seedLabel(state, repo, label);
    for (const someone of collaborators ?? []) {
      const role = typeof someone === 'string' ? undefined : someone.permission;
      // Merely being listed does not lower the default user from admin.
      if (role || loginOf(someone) !== DEFAULT_LOGIN) seedCollaborator(state, repo, someone, role);
    }
    if (permission) seedCollaborator(state, repo, DEFAULT_LOGIN, permission);
  },
});

const collaborators = seeder({
  key: 'collaborators',
  schema: () => z.strictObject({ ...inRepo(), login: z.string(), permission: z.enum(PERMISSIONS).optional() }),
  add: (entry, state) => seedCollaborator(state, repoFor(state, entry), entry.login, entry.permission),
});

export const repoSeeders: GitHubSeeder[] = [repos, collaborators];
