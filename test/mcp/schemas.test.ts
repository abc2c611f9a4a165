import { expect, test } from 'vitest';
import * as z from 'zod';
import { CloneRegistry } from '../../src/clones/registry.js';
import { objectSchemaOf } from '../../src/world/mcp/json-schema.js';
import { listTools } from '../../src/world/mcp/list-tools.js';
import { notes } from './notes-clone.js';

const KEYWORDS = /^(type|description|enum|default|required|properties|items|anyOf|(min|max)(imum|Length|Items))$/;

/** What OpenAI, Anthropic or Gemini would refuse in a schema. */
function refusals(schema, place) {
  const found = Object.keys(schema).filter((keyword) => !KEYWORDS.test(keyword));
  if (!schema.anyOf && typeof schema.type !== 'string') found.push('no single type');
  if (schema.type === 'array' && !schema.items) found.push('no items');
  if (schema.enum?.some((value) => typeof value !== 'string' || value === '')) found.push('an enum of more than words');
  if (schema.required?.some((name) => !schema.properties?.[name])) found.push('a required field that is not listed');
  const inner = [
    ...Object.entries(schema.properties ?? {}),
    ...(schema.anyOf ?? []).entries(),
    ...(schema.items ? [['items', schema.items]] : []),
  ];
  return [
    ...found.map((problem) => `${place}: ${problem}`),
    ...inner.flatMap(([name, child]) => refusals(child, `${place}.${name}`)),
  ];
}

const registry = new CloneRegistry([notes]);

test.each(registry.names)('every provider takes the tools of %s', async (clone) => {
  const tools = listTools(await registry.load(clone));
  expect(tools.filter(({ name, description }) => !/^[\w-]{1,64}$/.test(name) || !description)).toEqual([]);
  expect(tools.flatMap(({ name, inputSchema }) => refusals(inputSchema, name))).toEqual([]);
});

test('awkward schemas become ones that every provider takes', () => {
  const tree = z.object({ children: z.lazy(() => z.array(tree)) });
  const schema = objectSchemaOf(
    z.discriminatedUnion('kind', [
      z.object({ kind: z.literal('a'), tree, pair: z.tuple([z.string(), z.number()]), file: z.instanceof(Buffer) }),
      z.object({ kind: z.literal('b'), level: z.literal([1, 2]).nullable(), tags: z.record(z.string(), z.any()) }),
    ]),
  );
  expect(refusals(schema, 'root')).toEqual([]);
  expect(schema).toMatchObject({ type: 'object', required: ['kind'], properties: { kind: { enum: ['a', 'b'] } } });
  expect(Object.keys(schema.properties)).toEqual(['kind', 'tree', 'pair', 'file', 'level', 'tags']);
});

test('a shared tool says which arguments go with which operation', () => {
  expect(listTools(notes)[0]).toEqual({
    name: 'note_write',
    operations: ['notes/create', 'notes/update'],
    description: [
      'With method "create": Create a note (takes text, due?)',
      'With method "update": Update a note (takes noteId, due?)',
    ].join('\n'),
    inputSchema: {
      type: 'object',
      required: ['method'],
      properties: {
        method: { type: 'string', enum: ['create', 'update'] },
        text: { type: 'string' },
        due: { anyOf: [{ type: 'string' }, { type: 'null' }] },
        noteId: { type: 'integer' },
      },
    },
  });
});
