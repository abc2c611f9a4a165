import { callerOf } from '../accounts/accounts.js';
import { presentUser } from '../accounts/present.js';
import { nodeId, type Schemas, WEB } from '../api/wire.js';
import type { Acting } from '../context.js';
import { emit } from '../hooks/emit.js';
import { threadsOf } from '../issues/threads.js';
import { triage } from '../issues/triage.js';
import { repoOf, roleOf } from './access.js';
import type { Invitation, Repo, Role } from './collections.js';
import { presentRepo } from './present.js';

export function addCollaborator(acting: Acting, repo: Repo, login: string, permission: Role): void {
  const { db } = acting;
  const action = db.collaborators.get(repo.full_name, login) ? 'edited' : 'added';
  const row = db.collaborators.put({ repo: repo.full_name, login, permission });
  if (db.fixed_roles.get(repo.full_name, login)) db.fixed_roles.put(row);
  emit(acting, repo.full_name, 'member', () => ({ action, member: presentUser(acting, login) }));
}

/** Someone who is left with no role is also taken off the repository's issues, and their invitations are cancelled. */
export function removeCollaborator(acting: Acting, repo: Repo, login: string): void {
  const { db } = acting;
  const collaborator = db.collaborators.get(repo.full_name, login);
  if (collaborator) {
    db.collaborators.delete(collaborator);
    db.fixed_roles.delete(collaborator);
    emit(acting, repo.full_name, 'member', () => ({ action: 'removed', member: presentUser(acting, login) }));
  }
  if (roleOf(db, repo, login)) return;
  for (const invitation of db.invitations.by('repo', repo.full_name)) {
    if (invitation.inviter === login || invitation.login === login) db.invitations.delete(invitation);
  }
  for (const thread of threadsOf(db, repo.full_name)) {
    if (!thread.assignees.includes(login)) continue;
    triage(acting, thread, { assignees: thread.assignees.filter((assignee) => assignee !== login) });
  }
}

/** Inviting someone again changes the role on offer. */
export function invite(acting: Acting, repo: Repo, invitee: string, permission: Role): Invitation {
  const { db, ids, clock } = acting;
  const earlier = db.invitations.by('repo', repo.full_name).find((invitation) => invitation.login === invitee);
  if (earlier) return db.invitations.update(earlier, { permission });
  return db.invitations.insert({
    id: ids.next('invitation', 8_000_001),
    repo: repo.full_name,
    login: invitee,
    inviter: callerOf(acting),
    permission,
    created_at: clock.iso(),
  });
}

export function presentInvitation(acting: Acting, invitation: Invitation): Schemas['repository-invitation'] {
  return {
    id: invitation.id,
    node_id: nodeId('RepositoryInvitation', invitation.id),
    repository: presentRepo(acting, repoOf(acting.db, invitation)),
    invitee: presentUser(acting, invitation.login),
    inviter: presentUser(acting, invitation.inviter),
    permissions: invitation.permission,
    created_at: invitation.created_at,
    expired: false,
    url: `${acting.request.origin}/user/repository_invitations/${invitation.id}`,
    html_url: `${WEB}/${invitation.repo}/invitations`,
  };
}
