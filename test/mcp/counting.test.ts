import { expect, test } from 'vitest';
import { compileCriterion } from '../../src/checks/compile.js';
import { gradeChecks } from '../../src/checks/grade.js';
import { callTool } from '../../src/world/mcp/call-tool.js';
import { startWorld } from '../support/world.js';
import { notes } from './notes-clone.js';

test('a criterion counts a tool, its aliases and its REST calls alike', async () => {
  const { world, origins, evidence, seeded } = await startWorld({ notes: {} }, { own: [notes] });
  const caller = { origin: origins.notes, headers: {} };
  await callTool(world.clones.get('notes'), 'create_note', { text: 'a' }, caller);
  await callTool(world.clones.get('notes'), 'note_write', { method: 'create', text: 'b' }, caller);
  await callTool(world.clones.get('notes'), 'note_write', { method: 'update', noteId: 1 }, caller);
  const headers = { 'content-type': 'application/json' };
  await fetch(`${origins.notes}/notes`, { method: 'POST', headers, body: '{"text":"c"}' });
  const checks = [
    '[D] create_note was called exactly 3 times',
    '[D] note_write was called exactly 4 times',
    '[D] Three => size(calls.filter(c, "create_note" in c.tools)) == 3',
  ].map((line) => compileCriterion(line, [notes]));
  const { results } = gradeChecks(checks, evidence, seeded.snapshot());
  expect(results.map(({ status }) => status)).toEqual(['passed', 'passed', 'passed']);
});

test.each(['c.tool == "create_note"', '"note_write" != c.tool', 'c.tool in ["notes_get", "create_note"]'])(
  '%s is refused, as it would miss aliases',
  (condition) => {
    expect(() => compileCriterion(`[D] Never => !calls.exists(c, ${condition})`, [notes])).toThrow('in c.tools');
  },
);
