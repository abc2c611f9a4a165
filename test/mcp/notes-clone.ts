import * as z from 'zod';
import { cloneParts, defineClone, defineCollection } from '../../src/world/define-clone.js';
import { Refusal, Reply } from '../../src/world/exchange.js';
import { integer } from '../../src/world/parameters.js';

const collections = {
  notes: defineCollection({
    schema: z.strictObject({ id: z.number(), text: z.string(), due: z.string().nullable(), author: z.string() }),
    key: ['id'],
    label: 'note {id}',
  }),
};
const { operation } = cloneParts<typeof collections, string>();

function find(db, id) {
  const note = db.notes.all().find((row) => row.id === id);
  if (!note) throw new Refusal(Reply.json(404, { message: 'No such note' }, { error: 'No such note' }));
  return note;
}

/** A clone with every kind of tool: aliased, shared, renamed, route-less and hidden. */
export const notes = defineClone({
  name: 'notes',
  hosts: ['notes.example.com'],
  credentials: { NOTES_TOKEN: 'dummy-token' },
  collections,
  unknownParameters: 'ignore',
  authenticate: (token) => token ?? 'nobody',
  operations: [
    operation({
      name: 'notes/create',
      summary: 'Create a note',
      route: 'POST /notes',
      tool: [{ name: 'note_write', select: { method: 'create' } }, { name: 'create_note' }],
      input: () => z.object({ text: z.string(), due: z.string().optional() }),
      handle: ({ text, due = null }, { db, actor }) =>
        db.notes.insert({ id: db.notes.all().length + 1, text, due, author: actor }),
    }),
    operation({
      name: 'notes/update',
      summary: 'Update a note',
      route: 'PATCH /notes/{note_id}',
      tool: { name: 'note_write', select: { method: 'update' }, rename: { noteId: 'note_id' } },
      input: () => z.object({ note_id: integer(), due: z.string().nullish() }),
      handle: ({ note_id, due }, { db }) => {
        const note = find(db, note_id);
        db.notes.put({ ...note, due: due === undefined ? note.due : due });
      },
    }),
    operation({
      name: 'notes/get',
      summary: 'Get a note',
      route: 'GET /notes/{note_id}',
      input: () => z.object({ note_id: integer() }),
      handle: ({ note_id }, { db }) => find(db, note_id),
    }),
    operation({
      name: 'notes/count',
      summary: 'Count the notes',
      route: [],
      writes: false,
      input: () => z.object({}),
      handle: (_, { db }) => ({ count: db.notes.all().length }),
    }),
    operation({
      name: 'ping',
      summary: 'Ping',
      route: 'GET /ping',
      tool: false,
      input: () => z.object({}),
      handle: () => 'pong',
    }),
  ],
});
