import { describe, expect, test } from 'vitest';
import { APP, logins, names, refused, startGitHub, withRoles } from './support.js';

const fullNames = ({ data }) => data.map((repo) => repo.full_name);

describe('repositories', () => {
  test('are created for a user or an organization', async () => {
    const { github, as } = await startGitHub(withRoles({ orgs: [{ login: 'acme', members: ['reader'] }] }));
    const { data } = await github.repos.createForAuthenticatedUser({
      name: 'my notes',
      private: true,
      has_wiki: false,
    });
    expect(data).toMatchObject({
      full_name: 'octocat/my-notes',
      visibility: 'private',
      has_wiki: false,
      permissions: { admin: true },
    });
    expect(names((await github.issues.listLabelsForRepo({ owner: 'octocat', repo: 'my-notes' })).data)).toContain(
      'wontfix',
    );
    await refused(as('stranger').repos.get({ owner: 'octocat', repo: 'my-notes' }), 404);
    await refused(github.repos.createInOrg({ org: 'acme', name: 'APP' }), 422, 'name already exists');
    await refused(as('stranger').repos.createInOrg({ org: 'acme', name: 'x' }), 403);
    expect((await as('reader').repos.createInOrg({ org: 'acme', name: 'x' })).data).toMatchObject({
      organization: { login: 'acme' },
      permissions: { admin: true },
    });
  });

  test('are configured and archived by administrators', async () => {
    const { github, as } = await startGitHub(withRoles());
    await refused(as('writer').repos.update({ ...APP, description: 'x' }), 404);
    await github.repos.update({ ...APP, description: 'Hello', private: true, allow_merge_commit: false });
    await refused(
      github.repos.update({ ...APP, allow_squash_merge: false, allow_rebase_merge: false }),
      422,
      'merge strategy',
    );
    expect((await github.repos.get(APP)).data).toMatchObject({
      description: 'Hello',
      visibility: 'private',
      allow_squash_merge: true,
    });
    await github.repos.update({ ...APP, archived: true });
    await refused(github.repos.update({ ...APP, description: 'x' }), 403, 'archived');
    expect((await github.repos.update({ ...APP, archived: false })).data.archived).toBe(false);
    await as('maintainer').repos.replaceAllTopics({ ...APP, names: ['API', 'cli'] });
    expect((await github.repos.getAllTopics(APP)).data.names).toEqual(['api', 'cli']);
    await refused(github.repos.replaceAllTopics({ ...APP, names: ['two words'] }), 422, 'Topics must');
    await refused(
      github.repos.replaceAllTopics({ ...APP, names: Array.from({ length: 21 }, (_, n) => `t${n}`) }),
      422,
      '20 topics',
    );
  });

  test('keep their records and their old name through a rename and a transfer', async () => {
    const { github, as, rows } = await startGitHub(
      withRoles({ orgs: ['beta'], issues: [{ title: 'A', labels: ['bug'], comments: ['Hi'] }] }),
    );
    await github.issues.get({ ...APP, issue_number: 1 });
    await github.repos.update({ ...APP, name: 'web' });
    await github.repos.transfer({ owner: 'acme', repo: 'web', new_owner: 'beta' });
    const { data } = await as('writer').issues.update({ ...APP, issue_number: 1, state: 'closed' });
    expect(data).toMatchObject({ html_url: 'https://github.com/beta/web/issues/1', labels: [{ name: 'bug' }] });
    expect(rows('comments')).toMatchObject([{ repo: 'beta/web' }]);
    expect((await github.issues.create({ ...APP, title: 'B' })).data.number).toBe(2);
  });

  test('take their records with them when deleted', async () => {
    const { github, as, rows } = await startGitHub(
      withRoles({ issues: [{ title: 'A', labels: ['bug'], comments: ['Hi'] }] }),
    );
    await refused(as('maintainer').repos.delete(APP), 403, 'admin rights');
    await github.repos.delete(APP);
    await refused(github.repos.get(APP), 404);
    expect(['issues', 'comments', 'labels', 'collaborators'].flatMap(rows)).toEqual([]);
    await github.repos.createInOrg({ org: 'acme', name: 'app' });
    expect((await github.issues.create({ ...APP, title: 'B' })).data.number).toBe(1);
  });

  test('are forked once for each account', async () => {
    const { github, as } = await startGitHub(withRoles());
    const { data, status } = await as('stranger').repos.createFork(APP);
    expect([status, data.full_name, data.parent.full_name]).toEqual([202, 'stranger/app', 'acme/app']);
    expect((await as('stranger').repos.createFork(APP)).data.id).toBe(data.id);
    expect(fullNames(await github.repos.listForks(APP))).toEqual(['stranger/app']);
    await github.repos.update({ ...APP, allow_forking: false });
    await refused(github.repos.createFork(APP), 403, 'forking is disabled');
  });

  test('are listed by what the caller may see', async () => {
    const repos = [
      { full_name: 'acme/app', created_at: '-2d' },
      { full_name: 'acme/secret', private: true, created_at: '-1d' },
      { name: 'notes' },
      { full_name: 'other/hidden', private: true, permission: 'none' },
    ];
    const { github, as } = await startGitHub({ repos });
    const own = async (query) => fullNames(await github.repos.listForAuthenticatedUser(query));
    expect(await own()).toEqual(['acme/app', 'acme/secret', 'octocat/notes']);
    expect(await own({ affiliation: 'owner' })).toEqual(['octocat/notes']);
    expect(await own({ type: 'private' })).toEqual(['acme/secret']);
    await refused(github.repos.listForAuthenticatedUser({ type: 'all', visibility: 'all' }), 422);
    expect(fullNames(await github.repos.listForOrg({ org: 'acme' }))).toEqual(['acme/secret', 'acme/app']);
    expect(fullNames(await as().repos.listForOrg({ org: 'acme' }))).toEqual(['acme/app']);
    expect(fullNames(await as().repos.listForUser({ username: 'octocat' }))).toEqual(['octocat/notes']);
  });

  test('are starred', async () => {
    const { github } = await startGitHub({ repos: [{ full_name: 'acme/app', stargazers_count: 4 }] });
    const { activity } = github;
    await activity.starRepoForAuthenticatedUser(APP);
    await activity.starRepoForAuthenticatedUser(APP);
    expect((await activity.checkRepoIsStarredByAuthenticatedUser(APP)).status).toBe(204);
    expect((await activity.listReposStarredByAuthenticatedUser()).data).toMatchObject([
      { name: 'app', stargazers_count: 5 },
    ]);
    expect(logins((await activity.listStargazersForRepo(APP)).data)).toEqual(['octocat']);
    await activity.unstarRepoForAuthenticatedUser(APP);
    await refused(activity.checkRepoIsStarredByAuthenticatedUser(APP), 404);
  });
});

describe('collaborators', () => {
  const STRANGER = { ...APP, username: 'stranger' };

  test('an outsider has no access until they accept their invitation', async () => {
    const { github, as } = await startGitHub(withRoles({}, { private: true }));
    await refused(as('writer').repos.addCollaborator(STRANGER), 403);
    await refused(github.repos.addCollaborator({ ...APP, username: 'nobody' }), 404);
    const { data, status } = await github.repos.addCollaborator(STRANGER);
    expect([status, data.permissions]).toEqual([201, 'write']);
    await github.repos.updateInvitation({ ...APP, invitation_id: data.id, permissions: 'triage' });
    await refused(as('stranger').repos.get(APP), 404);
    await refused(github.repos.checkCollaborator(STRANGER), 404);
    expect((await as('stranger').repos.listInvitationsForAuthenticatedUser()).data).toMatchObject([{ id: data.id }]);
    await refused(as('reader').repos.acceptInvitationForAuthenticatedUser({ invitation_id: data.id }), 404);
    await as('stranger').repos.acceptInvitationForAuthenticatedUser({ invitation_id: data.id });
    expect((await github.repos.getCollaboratorPermissionLevel(STRANGER)).data).toMatchObject({
      permission: 'read',
      role_name: 'triage',
    });
    expect((await github.repos.checkCollaborator(STRANGER)).status).toBe(204);
    expect((await github.repos.addCollaborator({ ...STRANGER, permission: 'admin' })).status).toBe(204);
    expect((await as('stranger').repos.get(APP)).data.permissions.admin).toBe(true);
  });

  test('an invitation is cancelled or declined', async () => {
    const { github, as } = await startGitHub(withRoles());
    const endings = [github.repos.deleteInvitation, as('stranger').repos.declineInvitationForAuthenticatedUser];
    for (const end of endings) {
      const { data } = await github.repos.addCollaborator(STRANGER);
      expect((await github.repos.listInvitations(APP)).data).toHaveLength(1);
      await end({ ...APP, invitation_id: data.id });
      expect((await github.repos.listInvitations(APP)).data).toEqual([]);
    }
  });

  test("a member is added at once, but not below the organization's base role", async () => {
    const orgs = [{ login: 'acme', members: ['stranger'], default_repository_permission: 'write' }];
    const { github, rows } = await startGitHub(withRoles({ orgs }));
    await refused(github.repos.addCollaborator({ ...STRANGER, permission: 'pull' }), 422, 'Cannot assign stranger');
    expect((await github.repos.addCollaborator({ ...STRANGER, permission: 'maintain' })).status).toBe(204);
    expect(rows('collaborators')).toContainEqual({ repo: 'acme/app', login: 'stranger', permission: 'maintain' });
  });

  test('one who is removed is unassigned too', async () => {
    const { github, as, rows } = await startGitHub(
      withRoles({ issues: [{ title: 'A', assignees: ['writer', 'triager'] }] }),
    );
    const list = async (query) => logins((await github.repos.listCollaborators({ ...APP, ...query })).data);
    expect(await list({ affiliation: 'outside', permission: 'push' })).toEqual(['writer', 'maintainer']);
    await refused(as('reader').repos.listCollaborators(APP), 403, 'push access');
    await refused(as('reader').repos.removeCollaborator({ ...APP, username: 'writer' }), 403);
    await github.repos.removeCollaborator({ ...APP, username: 'writer' });
    expect(await list()).toEqual(['octocat', 'reader', 'triager', 'maintainer']);
    expect(rows('issues')[0].assignees).toEqual(['triager']);
  });
});
