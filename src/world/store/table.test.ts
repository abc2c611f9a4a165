import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Table } from './table.js';

const definition = {
  key: ['id'],
  indexes: { tag: { by: (row) => row.tags, order: (row) => row.rank } },
};

const row = fc.record({
  id: fc.nat(12),
  rank: fc.nat(4),
  tags: fc.array(fc.constantFrom('a', 'b', 'c'), { maxLength: 3 }),
});
const edits = fc.array(fc.record({ kind: fc.constantFrom('put', 'put', 'delete', 'read'), row }), { maxLength: 30 });

/** Applies the edits to a table and to a Map, whose order of insertion is the one that a table promises. */
function apply(table, model, list) {
  for (const { kind, row } of list) {
    if (kind === 'read') table.by('tag', 'a');
    if (kind === 'put') model.set(row.id, table.put(row));
    if (kind === 'delete') {
      table.delete(row);
      model.delete(row.id);
    }
  }
}

function expectSame(table, model) {
  const rows = [...model.values()];
  expect(table.all().slice()).toEqual(rows);
  for (let id = 0; id <= 12; id += 1) expect(table.get(id)).toBe(model.get(id));
  for (const tag of ['a', 'b', 'c']) {
    const expected = rows.filter((each) => each.tags.includes(tag)).sort((a, b) => a.rank - b.rank);
    const found = table.by('tag', tag);
    expect([...found]).toEqual(expected);
    const window = expected.filter(({ rank }) => rank > 0 && rank <= 3).reverse();
    const view = found.within({ gt: 0, lte: 3 }).reversed();
    expect(view.slice(1, 4)).toEqual(window.slice(1, 4));
    for (const each of rows) expect(view.indexOf(each)).toBe(window.indexOf(each));
  }
}

test('forks see their own edits, and neither their sibling nor their parent does', () => {
  const property = fc.property(edits, edits, edits, (seed, leftEdits, rightEdits) => {
    const base = new Table(definition);
    const baseModel = new Map();
    apply(base, baseModel, seed);
    const [left, right] = [base.fork(), base.fork()];
    const [leftModel, rightModel] = [new Map(baseModel), new Map(baseModel)];
    apply(left, leftModel, leftEdits);
    apply(right, rightModel, rightEdits);
    expectSame(left, leftModel);
    expectSame(right, rightModel);
    expectSame(base, baseModel);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('undoing every write, last first, restores the records and their order', () => {
  const property = fc.property(edits, edits, (seed, later) => {
    const base = new Table(definition);
    const model = new Map();
    apply(base, model, seed);
    const journal = [];
    const fork = base.fork((write) => journal.push(write));
    apply(fork, new Map(model), later);
    for (const write of journal.reverse()) write.undo();
    expectSame(fork, model);
  });
  fc.assert(property, { seed: 2, numRuns: 200 });
});

test('a stored record cannot be changed in place', () => {
  const stored = new Table(definition).insert({ id: 1, rank: 0, tags: ['a'] });
  expect(() => stored.tags.push('b')).toThrow(TypeError);
});

test('update starts from the latest version, and may move the key but not onto another record', () => {
  const table = new Table(definition);
  const stale = table.insert({ id: 1, rank: 0, tags: [] });
  table.insert({ id: 3, rank: 0, tags: [] });
  table.update(stale, { rank: 2 });
  const moved = table.update(stale, { id: 2, rank: undefined });
  expect(moved).toEqual({ id: 2, rank: 2, tags: [] });
  expect(table.get(1)).toBeUndefined();
  expect(() => table.update(moved, { id: 3 })).toThrow('already a record');
});
