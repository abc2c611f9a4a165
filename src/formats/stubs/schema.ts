import * as z from 'zod';
import type { Json } from '../../model/json.js';
import { PARAMETER_TYPES } from '../../model/stub.js';

export const STUB_VERSION = 1;

/** It was parsed from JSON or YAML, so there is nothing left to check. */
const json = z.custom<Json>();
const fields = z.record(z.string(), json);
const texts = (what: string) => z.union([z.string(), z.array(z.string())], `this is not ${what}, or a list of them`);
const variables = z.union(
  [z.string(), z.array(z.string()), z.record(z.string(), z.string())],
  "this is not a variable's name, a list of names, or a map of names to texts",
);

const NOT_A_STATUS = 'this is not a status from 200 to 599';
const parameterType = z.enum(PARAMETER_TYPES);

const reply = z.strictObject({
  status: z.coerce.number(NOT_A_STATUS).int(NOT_A_STATUS).min(200, NOT_A_STATUS).max(599, NOT_A_STATUS).optional(),
  headers: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()], 'this is not a text')).optional(),
  body: json.optional(),
  base64: z.base64().optional(),
  literal: z.boolean().optional(),
});

const response = reply.extend({
  when: z
    .strictObject({
      path: fields.optional(),
      query: fields.optional(),
      otherQuery: z.array(z.string()).optional(),
      headers: fields.optional(),
      body: json.optional(),
    })
    .optional(),
  sequence: z.array(reply).min(1, 'this sequence is empty').optional(),
  afterLast: z.enum(['repeat', 'restart', 'gap']).optional(),
});

const parameter = z.union(
  [parameterType, z.strictObject({ type: parameterType.optional(), description: z.string().optional() })],
  `this is not one of ${PARAMETER_TYPES.join(', ')}, or a "type" with a "description"`,
);

const route = response.extend({
  route: z.string(),
  name: z.string().optional(),
  summary: z.string().optional(),
  read: z.boolean().optional(),
  parameters: z.record(z.string(), parameter).optional(),
  responses: z.array(response).optional(),
});

export const stubFileSchema = z.strictObject({
  $schema: z.string().optional(),
  version: z
    .literal([STUB_VERSION, String(STUB_VERSION)], `this proofloop reads stubs of version ${STUB_VERSION} only`)
    .optional(),
  name: z.string().optional(),
  description: z.string().optional(),
  host: texts('a host').optional(),
  hosts: texts('a host').optional(),
  credentials: variables.optional(),
  baseUrlVariables: variables.optional(),
  routes: z.array(route).min(1, 'there are no routes'),
});

/** A stub as people write it. */
export type StubFile = z.infer<typeof stubFileSchema>;
export type WrittenRoute = z.infer<typeof route>;
export type WrittenResponse = z.infer<typeof response>;
export type WrittenReply = z.infer<typeof reply>;
