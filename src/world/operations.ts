import * as z from 'zod';
import type { CloneDefinition, Operation, ToolDeclaration } from './define-clone.js';
import { PathRouter } from './path-router.js';

export interface Route {
  method: string;
  template: string;
}

export interface RouteMatch {
  operation: Operation;
  pathParameters: Record<string, string>;
}

export interface OperationInput {
  schema: z.ZodType;
  /** The parameters that the schema names, or undefined when it takes any. */
  names: ReadonlySet<string> | undefined;
}

export function routesOf(operation: Operation): Route[] {
  return [operation.route].flat().map((route) => {
    const [method = '', template = ''] = route.split(' ');
    return { method, template };
  });
}

/** The tools that stand for an operation. Reports use the first one's name. */
export function toolsOf(operation: Operation): ToolDeclaration[] {
  const { tool = operation.name.replace(/[^A-Za-z0-9]+/g, '_') } = operation;
  if (tool === false) return [];
  if (tool === 'minor') {
    const family = operation.name.split(/[./]/)[0] as string;
    return [{ name: `${family.replace(/\W+/g, '_')}_other`, select: { operation: operation.name } }];
  }
  return typeof tool === 'string' ? [{ name: tool }] : [tool].flat();
}

const toolNames = new WeakMap<Operation, readonly string[]>();

/** Every logged call carries these, so they are worked out once. */
export function toolNamesOf(operation: Operation): readonly string[] {
  let names = toolNames.get(operation);
  if (!names) {
    names = [...new Set(toolsOf(operation).map((tool) => tool.name))];
    toolNames.set(operation, names);
  }
  return names;
}

/** Finds a clone's operations and their schemas. One is built for each clone and shared by all its worlds. */
export class OperationIndex {
  private static readonly built = new WeakMap<CloneDefinition, OperationIndex>();
  private readonly router = new PathRouter<Operation>();
  private readonly routedOrigins = new Map<string, string>();
  private readonly byName = new Map<string, Operation>();
  private readonly inputs = new Map<Operation, OperationInput>();

  static of(definition: CloneDefinition): OperationIndex {
    const index = OperationIndex.built.get(definition) ?? new OperationIndex(definition.operations);
    OperationIndex.built.set(definition, index);
    return index;
  }

  private constructor(operations: Operation[]) {
    for (const operation of operations) {
      this.byName.set(operation.name, operation);
      for (const { method, template } of routesOf(operation)) {
        const host = /^\/\/([^/]+)/.exec(template)?.[1];
        if (host) this.routedOrigins.set(`https://${host}`, `//${host}`);
        this.router.add(method + withoutFinalSlash(template), operation);
      }
    }
  }

  named(name: string): Operation | undefined {
    return this.byName.get(name);
  }

  /** Throws a `URIError` on broken percent-encoding. */
  match(method: string, path: string, origin = ''): RouteMatch | undefined {
    const host = this.routedOrigins.get(origin) ?? '';
    const found = this.router.match((method === 'HEAD' ? 'GET' : method) + host + withoutFinalSlash(path));
    return found && { operation: found.value, pathParameters: found.parameters };
  }

  inputOf(operation: Operation): OperationInput {
    let input = this.inputs.get(operation);
    if (!input) {
      const schema = operation.input();
      const isClosed = schema instanceof z.ZodObject && !(schema.def.catchall instanceof z.ZodUnknown);
      input = { schema, names: isClosed ? new Set(Object.keys(schema.shape)) : undefined };
      this.inputs.set(operation, input);
    }
    return input;
  }
}

function withoutFinalSlash(path: string): string {
  return path.endsWith('/') ? path.slice(0, -1) : path;
}
