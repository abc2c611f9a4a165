import type { CloneDefinition, Operation } from '../define-clone.js';
import { OperationIndex, toolsOf } from '../operations.js';
import { type ObjectSchema, objectSchemaOf } from './json-schema.js';

/** One operation behind a tool. */
export interface Binding {
  operation: Operation;
  /** The tool's argument names that differ from the operation's, each with the operation's name for it. */
  rename: ReadonlyMap<string, string>;
  /** The arguments that choose this operation. */
  select: Readonly<Record<string, string>>;
}

const toolboxes = new WeakMap<CloneDefinition, Map<string, Binding[]>>();
const schemas = new WeakMap<Operation, ObjectSchema>();

/** A clone's tools by name, each with the operations that it stands for. */
export function toolboxOf(definition: CloneDefinition): ReadonlyMap<string, readonly Binding[]> {
  let toolbox = toolboxes.get(definition);
  if (toolbox) return toolbox;
  toolbox = new Map();
  for (const operation of definition.operations) {
    for (const { name, rename = {}, select = {} } of toolsOf(operation)) {
      const binding = { operation, rename: new Map(Object.entries(rename)), select };
      toolbox.set(name, [...(toolbox.get(name) ?? []), binding]);
    }
  }
  toolboxes.set(definition, toolbox);
  return toolbox;
}

/** An operation's parameters, under its own names for them. */
export function parametersOf(definition: CloneDefinition, operation: Operation): ObjectSchema {
  let schema = schemas.get(operation);
  if (!schema) {
    schema = objectSchemaOf(OperationIndex.of(definition).inputOf(operation).schema);
    schemas.set(operation, schema);
  }
  return schema;
}

export function argumentFor({ rename }: Binding, parameter: string): string {
  for (const [argument, renamed] of rename) if (renamed === parameter) return argument;
  return parameter;
}
