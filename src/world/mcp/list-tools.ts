import type { CloneDefinition } from '../define-clone.js';
import { eitherObject, type ObjectSchema, type Schema } from './json-schema.js';
import { argumentFor, type Binding, parametersOf, toolboxOf } from './toolbox.js';

export interface ToolListing {
  name: string;
  description: string;
  inputSchema: ObjectSchema;
  /** The vendor's names for the operations behind it. */
  operations: string[];
}

/** Anthropic refuses a request in which any tool has an argument named otherwise. */
const PORTABLE_ARGUMENT = /^[\w.-]{1,64}$/;

const listings = new WeakMap<CloneDefinition, ToolListing[]>();

/** A clone's MCP tools, in the order of its operations. */
export function listTools(definition: CloneDefinition): readonly ToolListing[] {
  let tools = listings.get(definition);
  if (!tools) {
    tools = [...toolboxOf(definition)].map(([name, bindings]) => describeTool(definition, name, bindings));
    listings.set(definition, tools);
  }
  return tools;
}

function describeTool(definition: CloneDefinition, name: string, bindings: readonly Binding[]): ToolListing {
  const schemas = bindings.map((binding) => argumentsOf(definition, binding));
  const inputSchema = eitherObject(schemas);
  // One schema cannot say which arguments go with which operation, so the description does.
  const uses = bindings.map((binding, index) => describeUse(binding, schemas[index] as ObjectSchema));
  return {
    name,
    description: bindings.length === 1 ? (bindings[0] as Binding).operation.summary : uses.join('\n'),
    inputSchema,
    operations: [...new Set(bindings.map(({ operation }) => operation.name))],
  };
}

function argumentsOf(definition: CloneDefinition, binding: Binding): ObjectSchema {
  const { properties, required } = parametersOf(definition, binding.operation);
  const renamed = Object.entries(properties)
    .filter(([parameter]) => !binding.operation.unsupported?.includes(parameter))
    .map(([parameter, schema]): [string, Schema] => [argumentFor(binding, parameter), schema])
    .filter(([argument]) => PORTABLE_ARGUMENT.test(argument));
  const selectors = Object.entries(binding.select).map(([argument, value]): [string, Schema] => [
    argument,
    { type: 'string', enum: [value] },
  ]);
  return {
    type: 'object',
    properties: Object.fromEntries([...renamed, ...selectors]),
    required: [...Object.keys(binding.select), ...required.map((parameter) => argumentFor(binding, parameter))],
  };
}

function describeUse({ operation, select }: Binding, { properties, required }: ObjectSchema): string {
  const chosenBy = Object.entries(select).map(([argument, value]) => `With ${argument} "${value}": `);
  const taken = Object.keys(properties)
    .filter((argument) => !(argument in select))
    .map((argument) => (required.includes(argument) ? argument : `${argument}?`));
  return `${chosenBy.join('')}${operation.summary} (takes ${taken.join(', ') || 'nothing else'})`;
}
