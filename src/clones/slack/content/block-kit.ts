import * as z from 'zod';
import { type Fields, isObject } from '../../../model/json.js';

/** The limits are those of Slack's Block Kit reference. A kind that is only named here is accepted as it comes. */
const MOST_BLOCKS = 50;
const OTHER_BLOCKS = [
  'alert',
  'auth_provider',
  'call',
  'card',
  'carousel',
  'container',
  'context_actions',
  'data_table',
  'data_visualization',
  'file',
  'layout',
  'plan',
  'task_card',
];
const PICKERS = ['users_select', 'conversations_select', 'channels_select', 'external_select'];
const OTHER_ELEMENTS = [
  ...PICKERS,
  ...PICKERS.map((picker) => `multi_${picker}`),
  'datepicker',
  'datetimepicker',
  'timepicker',
  'workflow_button',
  'feedback_buttons',
  'icon_button',
  'rich_text_input',
];

function buildSchema(): z.ZodType {
  const filled = (longest: number): z.ZodString => z.string().min(1).max(longest);
  const id = z.string().max(255).optional();
  const plain = (longest: number) =>
    z.strictObject({ type: z.literal('plain_text'), text: filled(longest), emoji: z.boolean().optional() });
  const mrkdwn = (longest: number) =>
    z.strictObject({ type: z.literal('mrkdwn'), text: filled(longest), verbatim: z.boolean().optional() });
  const text = (longest: number) => z.discriminatedUnion('type', [plain(longest), mrkdwn(longest)]);
  const image = z
    .looseObject({ type: z.literal('image'), alt_text: z.string().max(2000), image_url: filled(3000).optional() })
    .refine((node) => node.image_url ?? node.slack_file, 'must provide either image_url or slack_file');
  const options = (most: number) =>
    z
      .array(z.looseObject({ text: text(75), value: filled(150) }))
      .min(1)
      .max(most);
  const controls = [
    z.looseObject({
      type: z.literal('button'),
      text: plain(75),
      action_id: id,
      url: filled(3000).optional(),
      value: filled(2000).optional(),
      style: z.enum(['primary', 'danger']).optional(),
    }),
    z.looseObject({
      type: z.enum(['static_select', 'multi_static_select']),
      action_id: id,
      placeholder: plain(150).optional(),
      options: options(100).optional(),
    }),
    z.looseObject({ type: z.literal('overflow'), action_id: id, options: options(5) }),
    z.looseObject({
      type: z.enum(['checkboxes', 'radio_buttons']),
      action_id: id,
      options: z.array(z.unknown()).min(1).max(10),
    }),
    z.looseObject({ type: z.enum(OTHER_ELEMENTS), action_id: id }),
  ] as const;
  const block = <Shape extends z.ZodRawShape>(type: string, shape: Shape) =>
    z.looseObject({ type: z.literal(type), block_id: id, ...shape });
  // These kinds' fields are all known, so Slack's refusal of any other holds here too.
  const closedBlock = <Shape extends z.ZodRawShape>(type: string, shape: Shape) => block(type, shape).strict();
  const kinds = z.discriminatedUnion('type', [
    closedBlock('section', {
      text: text(3000).optional(),
      fields: z.array(text(2000)).min(1).max(10).optional(),
      accessory: z.discriminatedUnion('type', [image, ...controls]).optional(),
      expand: z.boolean().optional(),
    }).refine((node) => node.text ?? node.fields, 'must define either text or fields'),
    block('header', { text: plain(150) }),
    closedBlock('divider', {}),
    closedBlock('context', {
      elements: z
        .array(z.discriminatedUnion('type', [image, plain(3000), mrkdwn(3000)]))
        .min(1)
        .max(10),
    }),
    closedBlock('actions', {
      elements: z
        .array(z.discriminatedUnion('type', [...controls]))
        .min(1)
        .max(25),
    }),
    block('input', { label: plain(2000), element: z.looseObject({ type: z.string() }) }),
    block('markdown', { text: filled(12_000) }),
    block('rich_text', { elements: z.array(z.looseObject({ type: z.string(), elements: z.array(z.unknown()) })) }),
    block('table', { rows: z.array(z.array(z.unknown()).max(20)).min(1).max(100) }),
    block('video', { alt_text: z.string(), title: plain(200), thumbnail_url: z.string(), video_url: z.string() }),
    image,
    z.looseObject({ type: z.enum(OTHER_BLOCKS), block_id: id }),
  ]);
  return z.array(kinds).max(MOST_BLOCKS);
}

/** Most messages have no blocks, so the schema is built on first use. */
const blocksSchema = z.lazy(buildSchema);

function describeIssue(issue: z.core.$ZodIssue): string {
  if (issue.code === 'unrecognized_keys') return `invalid additional property: ${issue.keys.join(', ')}`;
  if (issue.code === 'invalid_union') return 'failed to match any allowed schemas';
  if (issue.code === 'too_big') {
    const most = Number(issue.maximum);
    return issue.origin === 'array' ? `no more than ${most} items allowed` : `must be less than ${most + 1} characters`;
  }
  if (issue.code !== 'too_small') return issue.message;
  return issue.origin === 'array' ? 'must provide at least 1 items' : 'must be more than 0 characters';
}

function repeatedIds(nodes: unknown, field: string, pointer: string): string[] {
  const ids = Array.isArray(nodes) ? nodes.map((node) => (isObject(node) ? node[field] : undefined)) : [];
  return ids.flatMap((id, position) =>
    id && ids.indexOf(id) < position
      ? `${field} "${id}" already exists [json-pointer:${pointer}/${position}/${field}]`
      : [],
  );
}

/** What Slack would say is wrong with these blocks. `pointer` is where they are in the request. */
export function blockProblems(blocks: readonly Fields[], pointer: string): string[] {
  const { error } = blocksSchema.safeParse(blocks);
  if (error) {
    return error.issues.map((issue) => `${describeIssue(issue)} [json-pointer:${[pointer, ...issue.path].join('/')}]`);
  }
  return [
    ...repeatedIds(blocks, 'block_id', pointer),
    ...blocks.flatMap((block, position) => repeatedIds(block.elements, 'action_id', `${pointer}/${position}/elements`)),
  ];
}
