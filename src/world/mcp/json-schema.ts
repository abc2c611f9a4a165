import * as z from 'zod';

export type Schema = z.core.JSONSchema.JSONSchema;

export type ObjectSchema = {
  type: 'object';
  properties: Record<string, Schema>;
  required: string[];
};

/** The keywords that mean the same to every model provider. The clone itself still checks the rest. */
const PORTABLE_KEYWORDS = [
  'type',
  'description',
  'enum',
  'default',
  'required',
  'minimum',
  'maximum',
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
] as const;

/** Stands for "any value", since some providers refuse a schema with no type. */
const ANY_VALUE: Schema[] = [
  { type: 'string' },
  { type: 'number' },
  { type: 'boolean' },
  { type: 'object' },
  { type: 'array', items: { anyOf: [{ type: 'string' }, { type: 'number' }, { type: 'object' }] } },
];

/**
 * What `schema` takes, as one plain object. Providers refuse a whole request for one tool with a union at its root,
 * a reference, or a list that does not say what it holds.
 */
export function objectSchemaOf(schema: z.ZodType): ObjectSchema {
  return asObject(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }));
}

function asObject(schema: Schema): ObjectSchema {
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return eitherObject(choices.map(asObject));
  const parts = (schema.allOf ?? []).map(asObject);
  return {
    type: 'object',
    properties: Object.assign(portableProperties(schema), ...parts.map((part) => part.properties)),
    required: [...new Set([...(schema.required ?? []), ...parts.flatMap((part) => part.required)])],
  };
}

/** One object that takes whatever any of these takes. */
export function eitherObject(choices: readonly ObjectSchema[]): ObjectSchema {
  const names = [...new Set(choices.flatMap((choice) => Object.keys(choice.properties)))];
  const schemasOf = (name: string): Schema[] =>
    choices.map((choice) => choice.properties[name]).filter((schema) => schema !== undefined);
  return {
    type: 'object',
    properties: Object.fromEntries(names.map((name) => [name, either(schemasOf(name))])),
    required: names.filter((name) => choices.every((choice) => choice.required.includes(name))),
  };
}

function either(choices: readonly Schema[]): Schema {
  if (choices.length === 1) return choices[0] as Schema;
  const description = choices.find((choice) => choice.description)?.description;
  const bare = choices
    .flatMap((choice) => choice.anyOf ?? [choice])
    .map(({ description: _, default: __, ...rest }) => rest);
  const distinct = [...new Map(bare.map((choice): [string, Schema] => [JSON.stringify(choice), choice])).values()];
  const isWords = distinct.every((choice) => choice.type === 'string' && choice.enum);
  const words = [...new Set(distinct.flatMap((choice) => choice.enum ?? []))];
  const joined: Schema | undefined = isWords ? { type: 'string', enum: words } : distinct[0];
  return { ...(isWords || distinct.length === 1 ? joined : { anyOf: distinct }), ...(description && { description }) };
}

function portableProperties({ properties = {} }: Schema): Record<string, Schema> {
  return Object.fromEntries(Object.entries(properties).map(([name, property]) => [name, portable(property)]));
}

function portable(given: Schema | boolean | undefined): Schema {
  const schema = typeof given === 'object' ? given : {};
  const kept = PORTABLE_KEYWORDS.filter((keyword) => keyword in schema).map((keyword) => [keyword, schema[keyword]]);
  const result: Schema = Object.fromEntries(kept);
  if (result.minimum === Number.MIN_SAFE_INTEGER) delete result.minimum;
  if (result.maximum === Number.MAX_SAFE_INTEGER) delete result.maximum;
  if (schema.const !== undefined) result.enum = [schema.const];
  // Gemini takes only words that are not empty as an enum.
  if (result.enum?.some((value) => typeof value !== 'string' || value === '')) {
    const listed = `One of ${result.enum.map((value) => JSON.stringify(value)).join(', ')}`;
    result.description = [result.description, listed].filter(Boolean).join('. ');
    delete result.enum;
  }

  const types = Array.isArray(schema.type) ? schema.type.map((type) => ({ ...schema, type })) : undefined;
  const choices = schema.anyOf ?? schema.oneOf ?? types;
  const note = result.description && { description: result.description };
  if (choices) return { ...either(choices.map(portable)), ...note };
  if (schema.allOf) return { ...asObject(schema), ...note };
  if (!schema.type) return { anyOf: ANY_VALUE, ...note };
  if (schema.properties) result.properties = portableProperties(schema);
  if (schema.type === 'array') result.items = either((schema.prefixItems ?? [schema.items].flat()).map(portable));
  return result;
}
