import * as z from 'zod';
import { callerOf, findOrg, findUser, orgRoleOf } from '../accounts/accounts.js';
import { presentUser } from '../accounts/present.js';
import { found, notFound, validationFailed } from '../api/errors.js';
import { type RepoAddress, repoInput } from '../api/inputs.js';
import { PAGING_RENAME, paged, paging } from '../api/paging.js';
import { created, type Schemas } from '../api/wire.js';
import { type Acting, type GitHubOperation, operation } from '../context.js';
import {
  ADMINS_ONLY,
  atLeast,
  peopleOf,
  ROLE_NAMES,
  readRepo,
  requireRole,
  roleNamed,
  roleOf,
  writeRepo,
} from './access.js';
import type { Repo, Role } from './collections.js';
import { addCollaborator, invite, presentInvitation, removeCollaborator } from './membership.js';
import { presentPermissions } from './present.js';

function presentCollaborator(acting: Acting, repo: Repo, login: string): Schemas['collaborator'] {
  const role = roleOf(acting.db, repo, login) ?? (repo.private ? undefined : 'read');
  return { ...presentUser(acting, login), permissions: presentPermissions(role), role_name: role ?? 'none' };
}

/** A repository whose list of collaborators the caller may see. */
function inspect(acting: Acting, address: RepoAddress, what: string): Repo {
  const repo = readRepo(acting, address);
  requireRole(acting, repo, 'write', `Must have push access to view ${what}.`);
  return repo;
}

function loginFor(acting: Acting, username: string): string {
  const user = findUser(acting.db, username);
  if (!user) throw notFound(`${username} is not a user`);
  return user.login;
}

/** The older names, which know neither triage nor maintain. */
const BASE_ROLES: Record<string, Role> = { triage: 'read', maintain: 'write' };

export const collaboratorOperations: GitHubOperation[] = [
  operation({
    name: 'repos/list-collaborators',
    summary: 'List everyone who has a role in a repository',
    route: 'GET /repos/{owner}/{repo}/collaborators',
    tool: { name: 'list_repository_collaborators', rename: PAGING_RENAME },
    input: () =>
      repoInput({
        affiliation: z.enum(['outside', 'direct', 'all']).default('all'),
        permission: z.enum(ROLE_NAMES).default('pull'),
        ...paging(),
      }),
    handle(input, context) {
      const { db } = context;
      const repo = inspect(context, input, 'repository collaborators');
      const people = peopleOf(db, repo).filter((login) => {
        const isDirect = db.collaborators.get(repo.full_name, login) !== undefined;
        const isOutside = isDirect && !orgRoleOf(db, repo.owner, login);
        const affiliations = { all: true, direct: isDirect || login === repo.owner, outside: isOutside };
        return affiliations[input.affiliation] && atLeast(roleOf(db, repo, login), roleNamed(input.permission));
      });
      return paged(context, input, people, (login) => presentCollaborator(context, repo, login));
    },
  }),
  operation({
    name: 'repos/check-collaborator',
    summary: 'Check whether someone has a role in a repository',
    route: 'GET /repos/{owner}/{repo}/collaborators/{username}',
    tool: 'minor',
    input: () => repoInput({ username: z.string() }),
    handle(input, context) {
      const repo = inspect(context, input, 'repository collaborators');
      found(roleOf(context.db, repo, loginFor(context, input.username)));
    },
  }),
  operation({
    name: 'repos/get-collaborator-permission-level',
    summary: "Get someone's role in a repository",
    route: 'GET /repos/{owner}/{repo}/collaborators/{username}/permission',
    tool: 'get_collaborator_permission',
    input: () => repoInput({ username: z.string() }),
    handle(input, context): Schemas['repository-collaborator-permission'] {
      const repo = inspect(context, input, 'collaborator permission');
      const user = presentCollaborator(context, repo, loginFor(context, input.username));
      return { permission: BASE_ROLES[user.role_name] ?? user.role_name, role_name: user.role_name, user };
    },
  }),
  operation({
    name: 'repos/add-collaborator',
    summary: 'Invite a collaborator, or change their role',
    route: 'PUT /repos/{owner}/{repo}/collaborators/{username}',
    tool: 'add_collaborator',
    input: () => repoInput({ username: z.string(), permission: z.enum(ROLE_NAMES).default('push') }),
    handle(input, context) {
      const { db } = context;
      const repo = writeRepo(context, input, 'admin', ADMINS_ONLY);
      const login = loginFor(context, input.username);
      const refuse = (message: string): Error => validationFailed({ resource: 'Repository', code: 'custom', message });
      if (login === repo.owner) throw refuse('Repository owner cannot be a collaborator');
      const org = findOrg(db, repo.owner);
      // A user's own repository has only one kind of collaborator.
      const role = org ? roleNamed(input.permission) : 'write';
      const isMember = orgRoleOf(db, repo.owner, login) !== undefined;
      const base = org?.default_repository_permission ?? 'none';
      if (isMember && base !== 'none' && !atLeast(role, base))
        throw refuse(`Cannot assign ${login} permission of ${role}`);
      if (isMember || db.collaborators.get(repo.full_name, login)) return addCollaborator(context, repo, login, role);
      return created(presentInvitation(context, invite(context, repo, login, role)));
    },
  }),
  operation({
    name: 'repos/remove-collaborator',
    summary: 'Remove a collaborator',
    route: 'DELETE /repos/{owner}/{repo}/collaborators/{username}',
    tool: 'remove_collaborator',
    input: () => repoInput({ username: z.string() }),
    handle(input, context) {
      const repo = readRepo(context, input);
      const login = loginFor(context, input.username);
      if (login !== callerOf(context)) requireRole(context, repo, 'admin', ADMINS_ONLY);
      removeCollaborator(context, repo, login);
    },
  }),
];
