import type * as z from 'zod';
import { type Fields, formatPath } from '../model/json.js';
import type { CloneDefinition, Operation } from './define-clone.js';
import type { InputIssue, Trouble } from './exchange.js';
import { OperationIndex } from './operations.js';

export type Validated = { input: unknown; trouble?: undefined } | { trouble: Trouble };

/** Checks a call's parameters. One that the clone cannot honour is never ignored. */
export function validate(definition: CloneDefinition, operation: Operation, parameters: Fields): Validated {
  const { schema, names } = OperationIndex.of(definition).inputOf(operation);
  for (const parameter in parameters) {
    const isUnknown = names && !names.has(parameter) && !definition.commonParameters?.includes(parameter);
    if (operation.unsupported?.includes(parameter) || (isUnknown && !definition.unknownParameters)) {
      return { trouble: { kind: 'gap', message: `the parameter "${parameter}" of ${operation.name}` } };
    }
    if (isUnknown && definition.unknownParameters === 'refuse') {
      return { trouble: { kind: 'unknown-parameter', parameter, message: `Unknown parameter: ${parameter}` } };
    }
  }
  const parsed = schema.safeParse(parameters);
  if (parsed.success) return { input: parsed.data };
  const issues = parsed.error.issues.map((issue) => inputIssue(issue, parameters));
  const message = issues.map((issue) => `${formatPath(issue.path)}: ${issue.message}`).join('; ');
  return { trouble: { kind: 'invalid-input', message, issues } };
}

function inputIssue(issue: z.core.$ZodIssue, parameters: Fields): InputIssue {
  const { path, message } = issue;
  if (issue.code === 'unrecognized_keys') return { path, message, code: issue.code, value: issue.keys };
  const value = path.reduce<unknown>((parent, key) => (parent as Fields | undefined)?.[String(key)], parameters);
  return { path, message, value, code: value === undefined ? 'missing' : issue.code };
}
