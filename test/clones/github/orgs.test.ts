import { expect, test } from 'vitest';
import { APP, logins, names, refused, startGitHub } from './support.js';

const ACME = { org: 'acme' };
const tokens = ['marco', 'sam', 'lena', 'amara-o'].map((user) => ({ token: user, user }));
const startEnterprise = () => startGitHub({ tokens }, { seed: 'enterprise-repo' });
const slugs = ({ data }) => data.map((team) => team.slug);

test('users are read, edited and paged', async () => {
  const { github, as } = await startGitHub({ users: [{ login: 'dana', name: 'Dana', id: 7 }, 'sam'], orgs: ['acme'] });
  await github.users.updateAuthenticated({ bio: 'Hello' });
  expect((await github.users.getAuthenticated()).data).toMatchObject({ login: 'octocat', bio: 'Hello' });
  expect((await github.users.listEmailsForAuthenticatedUser()).data).toMatchObject([{ email: 'octocat@example.com' }]);
  expect((await as().users.getByUsername({ username: 'DANA' })).data).toMatchObject({
    login: 'dana',
    id: 7,
    name: 'Dana',
  });
  await refused(github.users.getByUsername({ username: 'nobody' }), 404);
  expect(logins(await github.paginate(github.users.list, { per_page: 3 }))).toEqual(['dana', 'octocat', 'sam', 'acme']);
});

test('an organization shows its members', async () => {
  const { github, as } = await startEnterprise();
  const { orgs } = github;
  expect((await orgs.get({ org: 'ACME' })).data).toMatchObject({ login: 'acme', name: 'Acme', public_repos: 1 });
  expect(logins((await orgs.listForAuthenticatedUser()).data)).toEqual(['acme']);
  expect((await orgs.listForUser({ username: 'kofi-ext' })).data).toEqual([]);
  expect(logins((await orgs.listMembers({ ...ACME, role: 'admin' })).data)).toEqual(['octocat', 'dana']);
  expect((await orgs.checkMembershipForUser({ ...ACME, username: 'sam' })).status).toBe(204);
  expect((await as('sam').orgs.getMembershipForAuthenticatedUser(ACME)).data).toMatchObject({
    role: 'member',
    state: 'active',
  });
  expect(names((await github.request('GET /orgs/acme/issue-types')).data)).toEqual(['Task', 'Bug', 'Feature']);
  expect((await github.request('GET /repos/acme/app/issue-types')).data).toHaveLength(3);
  await refused(as('sam').repos.createInOrg({ ...ACME, name: 'x' }), 403);
});

test('a member is invited, joins and is removed', async () => {
  const { github, as } = await startEnterprise();
  const amara = { ...ACME, username: 'amara-o' };
  await refused(as('sam').orgs.setMembershipForUser(amara), 403);
  expect((await github.orgs.setMembershipForUser(amara)).data.state).toBe('pending');
  await refused(github.orgs.checkMembershipForUser(amara), 404);
  await refused(as('amara-o').repos.get(APP), 404);
  expect((await as('amara-o').orgs.listMembershipsForAuthenticatedUser({ state: 'pending' })).data).toHaveLength(1);
  await as('amara-o').orgs.updateMembershipForAuthenticatedUser({ ...ACME, state: 'active' });
  expect((await as('amara-o').repos.get(APP)).data.permissions).toMatchObject({ pull: true, push: false });
  expect((await github.orgs.getMembershipForUser(amara)).data.state).toBe('active');
  await github.orgs.removeMembershipForUser(amara);
  await refused(github.orgs.getMembershipForUser(amara), 404);
});

test('those who leave lose their teams and access, and the last owner cannot', async () => {
  const { github, as, rows } = await startEnterprise();
  await github.orgs.removeMember({ ...ACME, username: 'marco' });
  await refused(as('marco').repos.get(APP), 404);
  expect(logins(rows('team_members'))).not.toContain('marco');
  await github.orgs.removeMember({ ...ACME, username: 'dana' });
  await refused(github.orgs.removeMember({ ...ACME, username: 'octocat' }), 403, 'one owner');
  expect(logins((await github.orgs.listOutsideCollaborators(ACME)).data)).toEqual(['kofi-ext']);
  await refused(github.orgs.removeOutsideCollaborator({ ...ACME, username: 'sam' }), 422);
  await github.orgs.removeOutsideCollaborator({ ...ACME, username: 'kofi-ext' });
  expect(rows('collaborators')).toEqual([]);
});

test('teams nest, and pass their access down', async () => {
  const { github, as } = await startEnterprise();
  const engineering = { ...ACME, team_slug: 'engineering' };
  const canPush = async (repo) => (await as('sam').repos.get({ owner: 'acme', repo })).data.permissions.push;
  expect([await canPush('app'), await canPush('sdk'), await canPush('infra')]).toEqual([true, true, false]);
  expect(slugs(await github.teams.listChildInOrg(engineering))).toEqual(['frontend', 'platform']);
  expect(slugs(await as('sam').teams.listForAuthenticatedUser())).toEqual(['frontend']);
  expect(logins((await github.teams.listMembersInOrg(engineering)).data)).toContain('yuki');
  const infra = { ...engineering, owner: 'acme', repo: 'infra' };
  await refused(as('sam').teams.addOrUpdateRepoPermissionsInOrg(infra), 403);
  await github.teams.addOrUpdateRepoPermissionsInOrg({ ...infra, permission: 'push' });
  expect(await canPush('infra')).toBe(true);
  expect(names((await github.teams.listReposInOrg(engineering)).data)).toEqual(['sdk', 'infra']);
  expect((await github.teams.checkPermissionsForRepoInOrg({ ...infra, team_slug: 'frontend' })).status).toBe(204);
  await github.teams.removeRepoInOrg(infra);
  await refused(github.teams.checkPermissionsForRepoInOrg(infra), 404);
  expect((await github.repos.listTeams(APP)).data).toMatchObject([
    { slug: 'frontend', permission: 'push' },
    { slug: 'security' },
  ]);
  const { data: frontend } = await github.teams.getByName({ ...ACME, team_slug: 'frontend' });
  await refused(github.teams.updateInOrg({ ...engineering, parent_team_id: frontend.id }), 422, 'parent_team_id');
  await refused(github.teams.updateInOrg({ ...engineering, privacy: 'secret' }), 422, 'secret');
  await github.teams.deleteInOrg(engineering);
  expect(slugs(await github.teams.list(ACME))).toEqual(['security']);
  expect(await canPush('app')).toBe(false);
});

test('a new team is secret, and its creator maintains it', async () => {
  const { github, as, rows } = await startEnterprise();
  const { teams } = as('lena');
  expect((await teams.create({ ...ACME, name: 'Équipe Rouge' })).data).toMatchObject({
    slug: 'equipe-rouge',
    members_count: 1,
  });
  await refused(teams.create({ ...ACME, name: 'Security' }), 422, 'unique');
  await refused(as('amara-o').teams.list(ACME), 403);
  await teams.updateInOrg({ ...ACME, team_slug: 'equipe-rouge', name: 'Red' });
  const red = { ...ACME, team_slug: 'red' };
  await refused(as('sam').teams.getByName(red), 404);
  await teams.addOrUpdateMembershipForUserInOrg({ ...red, username: 'sam' });
  expect((await as('sam').teams.getMembershipForUserInOrg({ ...red, username: 'sam' })).data).toMatchObject({
    role: 'member',
    state: 'active',
  });
  await refused(as('sam').teams.addOrUpdateMembershipForUserInOrg({ ...red, username: 'marco' }), 403);
  await refused(teams.addOrUpdateMembershipForUserInOrg({ ...red, username: 'amara-o' }), 403);
  await teams.removeMembershipForUserInOrg({ ...red, username: 'sam' });
  expect((await github.teams.addOrUpdateMembershipForUserInOrg({ ...red, username: 'amara-o' })).data.state).toBe(
    'pending',
  );
  expect(logins(rows('team_members').filter(({ team }) => team === 'red'))).toEqual(['lena', 'amara-o']);
});
