import { expect, test } from 'vitest';
import { AGENT, NOW_SECONDS, OFFICE, OFFICE_WITH_TOKENS, outcome, startSlack } from './support.js';

test('describes the workspace and the caller', async () => {
  const { slack } = await startSlack({ team: [{ name: 'Initech', domain: 'initech' }], emoji: [{ name: 'shipit' }] });
  const { bot_id, ...identity } = await slack.auth.test();
  expect(identity).toMatchObject({ user_id: AGENT, user: 'agent', team: 'Initech', url: 'https://initech.slack.com/' });
  expect((await slack.team.info()).team).toMatchObject({ id: identity.team_id, domain: 'initech' });
  expect((await slack.bots.info({ bot: bot_id })).bot).toMatchObject({ name: 'agent', user_id: AGENT });
  expect(Object.keys((await slack.emoji.list()).emoji)).toEqual(['shipit']);
  expect((await slack.api.test({ word: 'echo' })).args).toEqual({ word: 'echo' });
  expect(await outcome(slack.api.test({ error: 'asked_for' }))).toBe('asked_for');
  expect(await outcome(slack.team.info({ team: 'T9' }))).toBe('team_not_found');
  expect(await outcome(slack.bots.info({ bot: 'B9' }))).toBe('bot_not_found');
});

test('finds users', async () => {
  const { slack } = await startSlack({ users: [...OFFICE.users, { name: 'dana', tz: 'Asia/Kolkata' }] });
  const dana = { id: 'U1', tz_offset: 19_800, profile: { email: 'dana@example.com', first_name: 'Dana' } };
  expect((await slack.users.list()).members.map(({ name }) => name)).toEqual(['agent', 'dana', 'sam', 'gone', 'pager']);
  expect((await slack.users.info({ user: 'U1' })).user).toMatchObject(dana);
  expect((await slack.users.lookupByEmail({ email: 'Dana@Example.com' })).user).toMatchObject(dana);
  expect(await outcome(slack.users.lookupByEmail({ email: 'gone@example.com' }))).toBe('users_not_found');
  expect(await outcome(slack.users.info({ user: 'dana' }))).toBe('user_not_found');
});

test('sets status and presence', async () => {
  const { slack, clientFor } = await startSlack(OFFICE_WITH_TOKENS);
  const sam = clientFor('xoxp-sam');
  const profile = async () => (await slack.users.profile.get({ user: 'U2' })).profile;
  await sam.users.profile.set({ profile: { status_text: 'Lunch', status_emoji: ':taco:', last_name: 'Okafor' } });
  expect(await profile()).toMatchObject({ status_text: 'Lunch', status_emoji: ':taco:', real_name: 'Sam Okafor' });
  await sam.users.profile.set({ name: 'status_expiration', value: String(NOW_SECONDS - 1) });
  expect((await profile()).status_text).toBe('');
  await sam.users.setPresence({ presence: 'away' });
  expect((await slack.users.getPresence({ user: 'U2' })).presence).toBe('away');
  expect(await outcome(sam.users.setPresence({ presence: 'busy' }))).toBe('invalid_presence');
  expect(await outcome(sam.users.profile.set({ user: 'U1', profile: { title: 'x' } }))).toBe('not_admin');
  expect(await outcome(sam.users.profile.set({ profile: { status_text: 'x'.repeat(101) } }))).toBe('too_long');
  expect(await outcome(sam.users.profile.set({ profile: 'text' }))).toBe('invalid_profile');
  expect(await outcome(slack.users.profile.set({ profile: { title: 'x' } }))).toBe('not_allowed_token_type');
});

test("an admin changes another's profile, but not to a taken address", async () => {
  const { slack } = await startSlack({ users: [...OFFICE.users, { name: 'agent', is_admin: true }] });
  const setEmail = (email) => slack.users.profile.set({ user: 'U2', profile: { email } });
  expect(await outcome(setEmail('dana@example.com'))).toBe('email_taken');
  await setEmail('sam@example.com');
  expect((await slack.users.lookupByEmail({ email: 'sam@example.com' })).user.id).toBe('U2');
});

test('manages user groups', async () => {
  const { slack } = await startSlack();
  const { usergroups } = slack;
  const { id: usergroup } = (await usergroups.create({ name: 'On call', handle: 'oncall', channels: 'C2' })).usergroup;
  await usergroups.users.update({ usergroup, users: 'U1,U4' });
  await usergroups.users.update({ usergroup, users: 'U2' });
  await usergroups.update({ usergroup, description: 'Pager' });
  expect((await usergroups.users.list({ usergroup })).users).toEqual(['U2']);
  await usergroups.disable({ usergroup });
  expect((await usergroups.list()).usergroups).toEqual([]);
  expect((await usergroups.list({ include_disabled: true })).usergroups).toMatchObject([{ date_delete: NOW_SECONDS }]);
  await usergroups.enable({ usergroup });
  expect((await usergroups.list({ include_users: true })).usergroups).toMatchObject([
    { name: 'On call', handle: 'oncall', description: 'Pager', users: ['U2'], prefs: { channels: ['C2'] } },
  ]);
  const refusals = [
    [{ name: 'on call' }, 'name_already_exists'],
    [{ name: ' ' }, 'missing_subteam_name'],
    [{ handle: 'oncall' }, 'handle_already_exists'],
    [{ handle: 'dana' }, 'handle_already_exists'],
    [{ handle: 'two words' }, 'bad_handle'],
    [{ handle: 'here' }, 'forbidden_handle'],
    [{ channels: 'C9' }, 'invalid_channel_provided'],
  ];
  for (const [change, error] of refusals)
    expect(await outcome(usergroups.create({ name: 'New', ...change }))).toBe(error);
  expect(await outcome(usergroups.users.update({ usergroup, users: 'U3' }))).toBe('invalid_users');
  expect(await outcome(usergroups.users.update({ usergroup, users: '' }))).toBe('no_users_provided');
  expect(await outcome(usergroups.users.list({ usergroup: 'oncall' }))).toBe('no_such_subteam');
});

test('nobody is on Do Not Disturb, in the one workspace, with no custom fields', async () => {
  const { slack } = await startSlack();
  expect(await slack.dnd.info()).toMatchObject({ dnd_enabled: false, snooze_enabled: false });
  expect(Object.keys((await slack.dnd.teamInfo({ users: 'U1,U2' })).users)).toEqual(['U1', 'U2']);
  expect(await outcome(slack.dnd.info({ user: 'U9' }))).toBe('user_not_found');
  expect((await slack.auth.teams.list()).teams).toMatchObject([{ id: (await slack.auth.test()).team_id }]);
  expect((await slack.team.profile.get()).profile.fields).toEqual([]);
});
