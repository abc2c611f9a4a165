import { Refusal, Reply } from '../../../world/exchange.js';

/** One entry of the `errors` list in a 422 answer. */
export interface FieldError {
  resource: string;
  code: 'missing' | 'missing_field' | 'invalid' | 'already_exists' | 'unprocessable' | 'custom';
  field?: string;
  value?: unknown;
  message?: string;
}

export interface ErrorDetails {
  errors?: (FieldError | string)[];
  headers?: Record<string, string>;
}

export function errorReply(status: number, message: string, { errors, headers }: ErrorDetails = {}): Reply {
  const body = { message, errors, documentation_url: 'https://docs.github.com/rest', status: String(status) };
  const reasons = errors?.map(reasonOf).join('; ');
  return Reply.json(status, body, { headers, error: reasons ? `${message}: ${reasons}` : message });
}

function reasonOf(error: FieldError | string): string {
  if (typeof error === 'string') return error;
  return error.message ?? [error.resource, error.field, error.code].filter(Boolean).join(' ');
}

export function refusal(status: number, message: string, details?: ErrorDetails): Refusal {
  return new Refusal(errorReply(status, message, details));
}

export function notFound(message = 'Not Found'): Refusal {
  return refusal(404, message);
}

export function forbidden(message: string): Refusal {
  return refusal(403, message);
}

export function validationFailed(...errors: (FieldError | string)[]): Refusal {
  return refusal(422, 'Validation Failed', { errors });
}

/** The record, or GitHub's 404. */
export function found<Row>(row: Row | null | undefined): Row {
  if (row === undefined || row === null) throw notFound();
  return row;
}

export function checkLength(resource: string, field: string, value: string, longest: number): void {
  // GitHub counts characters, and `length` counts an emoji twice.
  if (value.length <= longest || [...value].length <= longest) return;
  const message = `${field} is too long (maximum is ${longest} characters)`;
  throw validationFailed({ resource, code: 'custom', field, message });
}
