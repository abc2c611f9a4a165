import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { commitsBetween, isAncestor, log, logOfPath, mergeBases, reachable } from '../../../src/clones/git/history.js';
import { mergeCommits, mergeTrees } from '../../../src/clones/git/merges.js';
import { EMPTY_TREE, gitObjects, ObjectStore } from '../../../src/clones/git/object-store.js';
import { MalformedGitData, MODES } from '../../../src/clones/git/objects.js';
import { readPack, writePack } from '../../../src/clones/git/packs.js';
import { diffCommit, formatDiff, formatPatches } from '../../../src/clones/git/patches.js';
import { isValidRefName, resolveRevision } from '../../../src/clones/git/refs.js';
import { editTree, walkTree } from '../../../src/clones/git/trees.js';
import { Table } from '../../../src/world/store/table.js';
import { gitClient } from '../../support/git.js';

const lines = (name, count = 20) => Array.from({ length: count }, (_, index) => `${name} line ${index}\n`).join('');

function repository() {
  const table = new Table(gitObjects);
  const objects = new ObjectStore(table, 1);
  let seconds = 1_700_000_000;
  const leaf = (file) =>
    file === null ? null : { mode: file.mode ?? MODES.file, sha: objects.writeBlob(file.content ?? file) };
  const tree = (files, base = EMPTY_TREE) =>
    editTree(
      objects,
      base,
      Object.entries(files).map(([path, file]) => [path, leaf(file)]),
    );
  const commit = (files, ...parents) => {
    const author = { name: 'Ada', email: 'ada@example.com', seconds: seconds++, zone: '-0130' };
    const root = tree(files, parents[0] && objects.commit(parents[0]).tree);
    return objects.writeCommit({ tree: root, parents, author, committer: author, message: 'Change\n\nWhy.\n' }).sha;
  };
  const files = (sha) =>
    Object.fromEntries(
      [...walkTree(objects, sha)]
        .filter(({ mode }) => mode !== MODES.tree)
        .map((entry) => [entry.path, objects.blob(entry.sha).toString()]),
    );
  async function inGit() {
    const git = gitClient();
    await git.run('init');
    await git.bytes(['index-pack', '--stdin', '--strict'], writePack(table.all().slice()));
    return git;
  }
  return { objects, tree, commit, files, inGit };
}

test('diffs are what git prints, and patches apply', async () => {
  const { objects, commit, inGit } = repository();
  const first = commit({
    'a.b': 'one\n',
    'a/b': `function main() {\n${lines('  body', 30)}}\n`,
    'gone.txt': 'bye\n',
    'moved.txt': lines('moved'),
    'edited.txt': lines('edited'),
    'run.sh': 'true\n',
    tail: 'no end',
  });
  const second = commit(
    {
      'a/b': `function main() {\n${lines('  body', 30).replace('line 8', 'eight').replace('line 25', '25')}}\n`,
      'gone.txt': null,
      'moved.txt': null,
      'new/moved.txt': lines('moved'),
      'edited.txt': null,
      'renamed.txt': lines('edited').replace('line 3', 'three'),
      'run.sh': { mode: MODES.executable, content: 'true\n' },
      tail: 'no end\nstill none',
      'with space.md': 'crlf\r\nlines\r\n',
      'naïve.txt': 'é\n',
      empty: '',
    },
    first,
  );
  const third = commit({ 'logo.png': Buffer.from([0, 1, 2]) }, second);
  const git = await inGit();
  for (const sha of [first, second, third]) {
    const printed = await git.bytes(['show', '--format=', '-M', sha]);
    expect(formatDiff(diffCommit(objects, objects.commit(sha)))).toBe(printed.toString());
  }
  await git.run('checkout', first);
  await git.bytes(['am', '--keep-cr'], formatPatches(objects, [objects.commit(second)]));
  expect(await git.run('log', '-1', '--format=%T %ad %B', '--date=raw')).toBe(
    `${objects.commit(second).tree} 1700000001 -0130 Change\n\nWhy.`,
  );
});

test('merges agree with git on the tree, or on there being a conflict', async () => {
  const { objects, commit, inGit } = repository();
  const text = lines('text');
  const edit = (line) => text.replace(`line ${line}\n`, 'changed\n');
  const base = commit({ a: text, 'dir/b': lines('b'), 'dir/c': 'c\n', blank: '', bin: '\0a\nb\nc\nd\n' });
  const sides = [
    { a: edit(2) },
    { a: edit(3) },
    { a: edit(15) },
    { a: null },
    { a: null, moved: text },
    { a: null, elsewhere: edit(9) },
    { a: { mode: MODES.executable, content: text } },
    { moved: 'unrelated\n' },
    { 'moved/inside': 'x\n', blank: null, 'other-blank': '' },
    { 'dir/b': null, 'dir/c': null, dir: 'now a file\n' },
    { 'dir/d': 'd\n', blank: 'filled\n', bin: '\0a\nb\nc\nD\n' },
    { bin: '\0A\nb\nc\nd\n', a: edit(2) },
  ].map((files) => commit(files, base));
  const git = await inGit();
  const outcomes = new Set();
  for (const [index, ours] of sides.entries()) {
    for (const theirs of sides.slice(index + 1)) {
      const { ok, stdout } = await git.attempt(['merge-tree', '--write-tree', ours, theirs]);
      const expected = ok ? stdout.toString().trim() : 'conflict';
      outcomes.add(ok);
      for (const merged of [mergeCommits(objects, ours, theirs), mergeCommits(objects, theirs, ours)]) {
        const label = `${index} with ${sides.indexOf(theirs)}`;
        expect(merged.conflicts.length > 0 ? 'conflict' : merged.tree, label).toBe(expected);
      }
    }
  }
  expect(outcomes.size).toBe(2);
});

test('criss-crossed history has two merge bases, and walks as git walks it', async () => {
  const { objects, commit, inGit } = repository();
  const root = commit({ a: '1\n', b: '1\n' });
  const [left, right] = [commit({ a: '2\n' }, root), commit({ b: '2\n' }, root)];
  const ours = commit({ a: '3\n' }, commit({ b: '2\n' }, left, right));
  const theirs = commit({ b: '3\n' }, commit({ a: '2\n' }, right, left));
  const git = await inGit();
  const shas = (commits) => commits.map(({ sha }) => sha).join('\n');
  expect(mergeBases(objects, [ours], theirs)).toEqual([right, left]);
  expect(mergeCommits(objects, ours, theirs)).toEqual({
    tree: await git.run('merge-tree', '--write-tree', ours, theirs),
    conflicts: [],
  });
  expect(shas(log(objects, ours))).toBe(await git.run('rev-list', ours));
  expect(shas(commitsBetween(objects, ours, theirs))).toBe(
    await git.run('rev-list', '--reverse', `${ours}..${theirs}`),
  );
  expect(shas(logOfPath(objects, ours, 'b'))).toBe(await git.run('rev-list', ours, '--', 'b'));
  expect(resolveRevision(objects, () => undefined, `${ours.slice(0, 8)}~1^2`)).toBe(right);
  expect(mergeCommits(objects, ours, commit({ c: '' }))).toBeUndefined();
});

test('ancestry, ranges and merge bases match their definitions in any history', () => {
  const shapes = fc.array(fc.array(fc.nat(), { maxLength: 3 }), { minLength: 1, maxLength: 12 });
  const property = fc.property(shapes, fc.nat(), fc.nat(), (parentsOfEach, first, second) => {
    const { objects, commit } = repository();
    const shas = [commit({})];
    for (const parents of parentsOfEach) shas.push(commit({}, ...new Set(parents.map((n) => shas[n % shas.length]))));
    const [ours, theirs] = [shas[first % shas.length], shas[second % shas.length]];
    const behind = (sha) => [...reachable(objects, [sha])];
    const common = behind(ours).filter((sha) => behind(theirs).includes(sha));
    const best = common.filter((sha) => !common.some((other) => other !== sha && behind(other).includes(sha)));
    expect(isAncestor(objects, ours, theirs)).toBe(common.includes(ours));
    expect(mergeBases(objects, [ours], theirs).sort()).toEqual(best.sort());
    const range = commitsBetween(objects, ours, theirs).map(({ sha }) => sha);
    expect(range).toEqual(shas.filter((sha) => behind(theirs).includes(sha) && !common.includes(sha)));
  });
  fc.assert(property, { seed: 4, numRuns: 300 });
});

test('a merge loses no file and no change', () => {
  const paths = fc.constantFrom('a', 'b', 'x/a', 'x/b', 'x/y/a', 'z/a');
  const actions = fc.dictionary(paths, fc.constantFrom('top', 'bottom', 'delete'), { maxKeys: 3 });
  let cleanMerges = 0;
  const property = fc.property(fc.uniqueArray(paths), actions, actions, (present, ours, theirs) => {
    const { objects, tree, files } = repository();
    const content = (path, done) =>
      `${done.includes('top') ? 'top\n' : ''}${lines(path)}${done.includes('bottom') ? 'bottom\n' : ''}`;
    const base = tree(Object.fromEntries(present.map((path) => [path, content(path, [])])));
    const side = (done) =>
      tree(
        Object.fromEntries(Object.keys(done).map((at) => [at, done[at] === 'delete' ? null : content(at, [done[at]])])),
        base,
      );
    const expected = {};
    const conflicts = [];
    for (const path of new Set([...present, ...Object.keys(ours), ...Object.keys(theirs)])) {
      const isNew = !present.includes(path);
      const done = [...new Set([ours[path], theirs[path]])].filter(
        (action) => action && !(isNew && action === 'delete'),
      );
      if (done.length === 2 && (isNew || done.includes('delete'))) conflicts.push(path);
      if (!done.includes('delete') && (!isNew || done.length > 0)) expected[path] = content(path, done);
    }
    const merged = mergeTrees(objects, base, side(ours), side(theirs));
    expect(merged.conflicts.sort()).toEqual(conflicts.sort());
    if (conflicts.length > 0) return;
    cleanMerges += 1;
    expect(files(merged.tree)).toEqual(expected);
  });
  fc.assert(property, { seed: 4, numRuns: 300 });
  expect(cleanMerges).toBeGreaterThan(150);
});

describe('packs', () => {
  test('offset, ref and thin deltas from git are read', async () => {
    const git = gitClient();
    await git.run('init');
    const big = lines('big', 9000);
    const first = await git.commit('One', { big });
    await git.commit('Two', { big: `${big}two\n` });
    const last = await git.commit('Three', { big: `three\n${big}two\n` });
    const pack = (revisions, ...flags) => git.bytes(['pack-objects', '--revs', '--stdout', ...flags], revisions);
    for (const flags of [[], ['--delta-base-offset']]) {
      const { objects, files } = repository();
      expect(readPack(await pack(`${last}\n`, ...flags), objects)).toHaveLength(9);
      expect(files(objects.commit(first).tree)).toEqual({ big });
    }
    const { objects, files } = repository();
    const thin = await pack(`${last}\n^${first}\n`, '--thin');
    expect(() => readPack(thin, objects)).toThrow(/unresolved deltas/);
    readPack(await pack(`${first}\n`), objects);
    readPack(thin, objects);
    expect(files(objects.commit(last).tree)).toEqual({ big: `three\n${big}two\n` });
  });

  test('any blobs survive a round trip, and a damaged pack is refused', () => {
    const property = fc.property(fc.array(fc.uint8Array({ maxLength: 3000 })), fc.nat(), (contents, place) => {
      const { objects } = repository();
      const shas = contents.map((content) => objects.writeBlob(Buffer.from(content)));
      const pack = writePack(shas.map((sha) => objects.read(sha)));
      expect(readPack(pack, repository().objects)).toEqual(shas);
      pack[place % pack.length] ^= 1;
      expect(() => readPack(pack, repository().objects)).toThrow(MalformedGitData);
    });
    fc.assert(property, { seed: 4, numRuns: 50 });
  });
});

test('ref names are judged as git judges them', async () => {
  const git = gitClient();
  for (const name of ['a/b', 'é', 'a..b', 'a b', '.a', 'a.', 'a.lock', 'a.lock/b', 'a//b', 'a/', 'a@{b', 'a@b', 'a~']) {
    const { ok } = await git.attempt(['check-ref-format', `refs/heads/${name}`]);
    expect(isValidRefName(`refs/heads/${name}`), name).toBe(ok);
  }
});
