import type { GraphQLError } from 'graphql';
import { Refusal } from '../../../../world/exchange.js';
import type { FieldError } from '../../api/errors.js';

/** GitHub's refusal of one field. The rest of the query is still answered. */
export class FieldRefusal extends Error {
  constructor(
    readonly type: string,
    message: string,
  ) {
    super(message);
  }
}

export function unprocessable(message: string): FieldRefusal {
  return new FieldRefusal('UNPROCESSABLE', message);
}

/** The record, or the error "Could not resolve to <what>". */
export function resolved<Row>(row: Row | null | undefined, what: string): Row {
  if (row === undefined || row === null) throw new FieldRefusal('NOT_FOUND', `Could not resolve to ${what}`);
  return row;
}

/** Says in GraphQL's terms why a mutation was refused by a rule that it shares with REST. */
export function translated(error: unknown, login: string | null, mutation: string): unknown {
  if (!(error instanceof Refusal)) return error;
  const { status, body } = error.reply;
  const { message, errors = [] } = JSON.parse(body.toString()) as { message: string; errors?: (FieldError | string)[] };
  if (status === 403) return new FieldRefusal('FORBIDDEN', message);
  // Every record that a mutation names has been found by now, so a bare 404 is REST hiding a lack of rights.
  if (status === 404 && message === 'Not Found') {
    const name = mutation.charAt(0).toUpperCase() + mutation.slice(1);
    return new FieldRefusal('FORBIDDEN', `${login} does not have the correct permissions to execute \`${name}\``);
  }
  if (status === 404) return new FieldRefusal('NOT_FOUND', message);
  return unprocessable(errors.length > 0 ? errors.map(sentenceOf).join(', ') : message);
}

const CODE_WORDS: Partial<Record<FieldError['code'], string>> = {
  already_exists: 'has already been taken',
  missing_field: "can't be blank",
};

function sentenceOf(error: FieldError | string): string {
  if (typeof error === 'string') return error;
  return error.message ?? `${error.field ?? error.resource} ${CODE_WORDS[error.code] ?? 'is invalid'}`;
}

export interface WireError {
  message: string;
  [more: string]: unknown;
}

const UNDEFINED_FIELD = /^Cannot query field "(\w+)" on type "(\w+)"/;
const UNDEFINED_ARGUMENT = /^Unknown argument "(\w+)" on field "\w+\.(\w+)"/;

/** Clients, `gh` among them, tell that a field or argument is unknown by GitHub's wording. */
export function onTheWire({ message, path, locations, originalError }: GraphQLError): WireError {
  if (originalError instanceof FieldRefusal) return { type: originalError.type, path, locations, message };
  const [, fieldName, typeName] = UNDEFINED_FIELD.exec(message) ?? [];
  if (fieldName) {
    const extensions = { code: 'undefinedField', typeName, fieldName };
    return { extensions, locations, message: `Field '${fieldName}' doesn't exist on type '${typeName}'` };
  }
  const [, argumentName, name] = UNDEFINED_ARGUMENT.exec(message) ?? [];
  if (!argumentName) return { path, locations, message };
  const extensions = { code: 'argumentNotAccepted', name, typeName: 'Field', argumentName };
  return { extensions, locations, message: `Field '${name}' doesn't accept argument '${argumentName}'` };
}
