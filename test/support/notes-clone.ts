import * as z from 'zod';
import { cloneParts, defineClone, defineCollection } from '../../src/world/define-clone.js';
import { Gap, Refusal, Reply } from '../../src/world/exchange.js';
import { integer } from '../../src/world/parameters.js';

const collections = {
  notes: defineCollection({
    schema: z.strictObject({ id: z.number(), text: z.string() }),
    key: ['id'],
    label: 'note {id} "{text}"',
    vocabulary: { nouns: [{ singular: 'note', plural: 'notes' }], textFields: ['text'] },
  }),
};

const { operation } = cloneParts<typeof collections>();

/** A small clone whose `mode` parameter makes a write go wrong in each way that the world must handle. */
export const notesClone = defineClone({
  name: 'notes',
  hosts: ['notes.example.com'],
  credentials: { NOTES_TOKEN: 'dummy' },
  collections,
  operations: [
    operation({
      name: 'create_note',
      summary: 'Create a note',
      route: 'POST /notes',
      unsupported: ['colour'],
      input: () => z.object({ text: z.string(), mode: z.string().optional(), hook: z.string().optional() }),
      handle({ text, mode, hook }, { db, deliver }) {
        const note = db.notes.insert({ id: db.notes.all().length + 1, text });
        if (hook) deliver({ url: hook, event: 'created', headers: {}, body: text });
        if (mode === 'refuse') throw new Refusal(Reply.json(422, { error: 'no' }));
        if (mode === 'gap') throw new Gap('gapped notes');
        if (mode === 'crash') throw new Error('a slip');
        if (mode === 'later') return new Promise((_, reject) => setImmediate(reject, new Refusal(new Reply(409))));
        return Reply.json(201, note);
      },
    }),
    operation({
      name: 'get_note',
      summary: 'Get a note',
      route: 'GET /notes/{id}',
      input: () => z.object({ id: integer() }),
      handle: ({ id }, { db }) => db.notes.get(id) ?? new Reply(404),
    }),
    operation({
      name: 'count_notes',
      summary: 'Count the notes',
      route: 'GET /notes/count',
      input: () => z.object({}),
      handle: (_, { db }) => db.notes.all().length,
    }),
  ],
});
