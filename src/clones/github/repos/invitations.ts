import * as z from 'zod';
import { integer } from '../../../world/parameters.js';
import { callerOf } from '../accounts/accounts.js';
import { found } from '../api/errors.js';
import { type RepoAddress, repoInput } from '../api/inputs.js';
import { paged, paging } from '../api/paging.js';
import { type Acting, type GitHubOperation, operation } from '../context.js';
import { ADMINS_ONLY, readRepo, repoOf, requireRole } from './access.js';
import { type Invitation, ROLES } from './collections.js';
import { addCollaborator, presentInvitation } from './membership.js';

function sentFrom(acting: Acting, address: RepoAddress): Invitation[] {
  const repo = readRepo(acting, address);
  requireRole(acting, repo, 'admin', ADMINS_ONLY);
  return acting.db.invitations.by('repo', repo.full_name).slice();
}

function received(acting: Acting): Invitation[] {
  const login = callerOf(acting);
  return acting.db.invitations.all().filter((invitation) => invitation.login === login);
}

function pick(invitations: Invitation[], { invitation_id }: { invitation_id: number }): Invitation {
  return found(invitations.find((invitation) => invitation.id === invitation_id));
}

export const invitationOperations: GitHubOperation[] = [
  operation({
    name: 'repos/list-invitations',
    summary: "List a repository's open invitations",
    route: 'GET /repos/{owner}/{repo}/invitations',
    tool: 'minor',
    input: () => repoInput(paging()),
    handle: (input, context) =>
      paged(context, input, sentFrom(context, input), (row) => presentInvitation(context, row)),
  }),
  operation({
    name: 'repos/update-invitation',
    summary: 'Change the role that an invitation offers',
    route: 'PATCH /repos/{owner}/{repo}/invitations/{invitation_id}',
    tool: 'minor',
    input: () => repoInput({ invitation_id: integer(), permissions: z.enum(ROLES).optional() }),
    handle(input, context) {
      const invitation = pick(sentFrom(context, input), input);
      return presentInvitation(context, context.db.invitations.update(invitation, { permission: input.permissions }));
    },
  }),
  operation({
    name: 'repos/delete-invitation',
    summary: 'Cancel an invitation',
    route: 'DELETE /repos/{owner}/{repo}/invitations/{invitation_id}',
    tool: 'minor',
    input: () => repoInput({ invitation_id: integer() }),
    handle: (input, context) => context.db.invitations.delete(pick(sentFrom(context, input), input)),
  }),
  operation({
    name: 'repos/list-invitations-for-authenticated-user',
    summary: "List the caller's invitations",
    route: 'GET /user/repository_invitations',
    tool: 'minor',
    input: () => z.object(paging()),
    handle: (input, context) => paged(context, input, received(context), (row) => presentInvitation(context, row)),
  }),
  operation({
    name: 'repos/accept-invitation-for-authenticated-user',
    summary: 'Accept an invitation',
    route: 'PATCH /user/repository_invitations/{invitation_id}',
    tool: 'minor',
    input: () => z.object({ invitation_id: integer() }),
    handle(input, context) {
      const invitation = pick(received(context), input);
      context.db.invitations.delete(invitation);
      addCollaborator(context, repoOf(context.db, invitation), invitation.login, invitation.permission);
    },
  }),
  operation({
    name: 'repos/decline-invitation-for-authenticated-user',
    summary: 'Decline an invitation',
    route: 'DELETE /user/repository_invitations/{invitation_id}',
    tool: 'minor',
    input: () => z.object({ invitation_id: integer() }),
    handle: (input, context) => context.db.invitations.delete(pick(received(context), input)),
  }),
];
