import { expect, test } from 'vitest';
import { PIPELINE, startListening } from './ci-support.js';
import { APP, names, refused, startGitHub, withRoles } from './support.js';

const tags = ({ data }) => data.map(({ tag_name }) => tag_name);

test('a draft has no tag and is hidden, until it is published', async () => {
  const { github, as, events } = await startListening(['release'], withRoles(), {});
  const { data: draft } = await github.repos.createRelease({ ...APP, tag_name: 'app/v1', name: 'One', draft: true });
  const release = { ...APP, release_id: draft.id };
  expect(draft).toMatchObject({ draft: true, published_at: null, target_commitish: 'main' });
  expect((await github.repos.listTags(APP)).data).toEqual([]);
  expect(tags(await github.repos.listReleases(APP))).toEqual(['app/v1']);
  expect(tags(await as('reader').repos.listReleases(APP))).toEqual([]);
  await refused(as('reader').repos.getRelease(release), 404);
  await refused(github.repos.getReleaseByTag({ ...APP, tag: 'app/v1' }), 404);
  await refused(github.repos.getLatestRelease(APP), 404);

  await github.repos.updateRelease({ ...release, draft: false, body: 'Notes' });
  const main = (await github.repos.getBranch({ ...APP, branch: 'main' })).data.commit.sha;
  expect((await github.repos.listTags(APP)).data).toMatchObject([{ name: 'app/v1', commit: { sha: main } }]);
  expect((await as('reader').repos.getReleaseByTag({ ...APP, tag: 'app/v1' })).data).toMatchObject({
    name: 'One',
    body: 'Notes',
  });
  await github.repos.deleteRelease(release);
  await refused(github.repos.getRelease(release), 404);
  expect(names((await github.repos.listTags(APP)).data)).toEqual(['app/v1']);
  expect(await events()).toEqual(
    ['created', 'edited', 'published', 'released', 'deleted'].map((action) => `release.${action}`),
  );
});

test('the latest release is the one last published, unless the caller says otherwise', async () => {
  const { github } = await startGitHub({ repos: ['acme/app'] });
  const create = async (tag_name, more) => ({
    ...APP,
    release_id: (await github.repos.createRelease({ ...APP, tag_name, ...more })).data.id,
  });
  const latest = async () => (await github.repos.getLatestRelease(APP)).data.tag_name;
  await create('v1.10.0');
  const backport = await create('v1.9.1', { make_latest: 'false' });
  const candidate = await create('v2.0.0-rc', { prerelease: true });
  await create('v1.2.0', { make_latest: 'legacy' });
  expect(await latest()).toBe('v1.10.0');
  await github.repos.updateRelease({ ...backport, make_latest: 'true' });
  expect(await latest()).toBe('v1.9.1');
  await github.repos.updateRelease({ ...candidate, prerelease: false });
  expect(await latest()).toBe('v2.0.0-rc');
  await github.git.deleteRef({ ...APP, ref: 'tags/v2.0.0-rc' });
  expect((await github.repos.getRelease(candidate)).data.draft).toBe(true);
  expect(await latest()).toBe('v1.10.0');
});

test('releases are refused as GitHub refuses them', async () => {
  const state = withRoles({ releases: [{ repo: 'acme/app', tag_name: 'v1' }] });
  state.repos.push({ full_name: 'acme/bare', empty: true });
  const { github, as, rows } = await startGitHub(state);
  const create = (given, client = github) => client.repos.createRelease({ ...APP, tag_name: 'v2', ...given });
  await refused(create({ tag_name: 'v1' }), 422, 'already_exists');
  await refused(create({ tag_name: 'v 2' }), 422, 'not a valid tag');
  await refused(create({ target_commitish: 'none' }), 422, 'target_commitish');
  await refused(create({ repo: 'bare' }), 422, 'Repository is empty');
  await refused(create({ body: 'x'.repeat(125_001) }), 422, 'too long');
  await refused(create({}, as('triager')), 404);
  expect(names(rows('tags'))).toEqual(['v1']);
  expect(rows('releases')).toHaveLength(1);
});

test('notes list the pull requests merged since the previous release', async () => {
  const { github } = await startGitHub(undefined, PIPELINE);
  const notes = async (given) =>
    (await github.repos.generateReleaseNotes({ ...APP, tag_name: 'v1.2.0', ...given })).data.body;
  const { data } = await github.repos.createRelease({
    ...APP,
    tag_name: 'v1.1.0',
    target_commitish: 'main~1',
    body: 'Hello',
    generate_release_notes: true,
  });
  expect(data.name).toBe('v1.1.0');
  expect(data.body).toBe(`Hello

## What's Changed
* Ignore spaces around an email address by @sam in https://github.com/acme/app/pull/1

## New Contributors
* @sam made their first contribution in https://github.com/acme/app/pull/1

**Full Changelog**: https://github.com/acme/app/compare/v1.0.0...v1.1.0`);
  expect((await notes()).match(/by @\w+/g)).toEqual(['by @dana']);
  expect((await notes({ previous_tag_name: 'v1.0.0' })).match(/by @\w+/g)).toEqual(['by @sam', 'by @dana']);
  await refused(notes({ previous_tag_name: 'v0' }), 400, 'previous_tag');
  await refused(notes({ target_commitish: 'none' }), 400, 'target_commitish');
});

test('an asset comes back byte for byte', async () => {
  const { github, origin } = await startGitHub(undefined, PIPELINE);
  const { data: latest } = await github.repos.getLatestRelease(APP);
  const release = { ...APP, release_id: latest.id };
  const bytes = Buffer.from([0, 255, 13, 10]);
  // Octokit would send an upload to uploads.github.com, whatever its own base is.
  const upload = (name, data = bytes) =>
    github.repos.uploadReleaseAsset({
      ...release,
      baseUrl: origin,
      name,
      data,
      headers: { 'content-type': 'application/zip' },
    });
  const { data } = await upload('my app.zip');
  const asset = { ...APP, asset_id: data.id };
  expect(data).toMatchObject({ name: 'my.app.zip', size: 4, content_type: 'application/zip' });
  await refused(upload('my.app.zip'), 422, 'already_exists');
  await refused(upload('empty.zip', Buffer.alloc(0)), 422, 'size');
  const content = await github.repos.getReleaseAsset({ ...asset, headers: { accept: 'application/octet-stream' } });
  expect(Buffer.from(content.data)).toEqual(bytes);
  for (const url of [data.browser_download_url, `${origin}/acme/app/releases/latest/download/my.app.zip`]) {
    expect(Buffer.from(await (await fetch(url)).arrayBuffer())).toEqual(bytes);
  }
  await refused(github.repos.updateReleaseAsset({ ...asset, name: 'openapi.json' }), 422, 'already_exists');
  await github.repos.updateReleaseAsset({ ...asset, name: 'app.zip', label: 'The app' });
  expect((await github.repos.getReleaseAsset(asset)).data).toMatchObject({ name: 'app.zip', label: 'The app' });
  await github.repos.deleteReleaseAsset(asset);
  expect(names((await github.repos.listReleaseAssets(release)).data)).toEqual(['openapi.json']);
});
