import { type Fields, formatPath } from '../../model/json.js';
import { type CloneRequest, type InputIssue, Refusal, Reply, type Trouble } from '../../world/exchange.js';

const API_PREFIX = '/api/';

/** Slack refuses with status 200. */
function failure(error: string, details?: Fields): Reply {
  return Reply.json(200, { ok: false, error, ...details }, { error });
}

export function refuse(error: string, details?: Fields): never {
  throw new Refusal(failure(error, details));
}

/** The details that say in words what was wrong. */
export function reasons(...messages: string[]): Fields {
  return { response_metadata: { messages: messages.map((message) => `[ERROR] ${message}`) } };
}

export function warning(code: string): { warning: string; response_metadata: { warnings: string[] } } {
  return { warning: code, response_metadata: { warnings: [code] } };
}

/** Undefined outside the Web API. */
export function methodNameOf({ path }: CloneRequest): string | undefined {
  return path.startsWith(API_PREFIX) ? path.slice(API_PREFIX.length) : undefined;
}

function describeIssue({ code, path, message }: InputIssue): string {
  if (code === 'missing') return `missing required field: ${formatPath(path)}`;
  return `${message} [json-pointer:/${path.join('/')}]`;
}

export function explain(trouble: Trouble, { request }: { request: CloneRequest }): Reply {
  const isJson = request.headers['content-type']?.includes('json');
  const name = methodNameOf(request);
  // Incoming webhooks, uploads and downloads have no `ok` field, so their clients go by the status alone.
  const isPlain = name === undefined && !request.mcp;
  const answer = (status: number, error: string, details?: Fields): Reply =>
    isPlain ? new Reply(status, error, { error }) : failure(error, details);
  switch (trouble.kind) {
    case 'rate-limit': {
      const headers = { 'retry-after': '1' };
      if (isPlain) return new Reply(429, 'rate_limited', { error: 'rate_limited', headers });
      return Reply.json(429, { ok: false, error: 'ratelimited' }, { error: 'ratelimited', headers });
    }
    case 'server-error':
      if (isPlain) return answer(500, 'internal_error');
      return Reply.json(500, { ok: false, error: 'internal_error' }, { error: 'internal_error' });
    case 'forbidden':
      return answer(403, 'access_denied');
    case 'unknown-endpoint':
      return answer(404, 'unknown_method', { req_method: name, ...reasons(trouble.message) });
    case 'gap':
    case 'too-large':
      return answer(400, 'not_implemented', reasons(trouble.message));
    case 'malformed-body':
      if (name === undefined) return answer(400, 'invalid_payload');
      return failure(isJson ? 'invalid_json' : 'invalid_form_data');
    case 'unknown-parameter':
    case 'invalid-input': {
      const messages = trouble.kind === 'invalid-input' ? trouble.issues.map(describeIssue) : [trouble.message];
      return answer(400, isPlain ? 'invalid_payload' : 'invalid_arguments', reasons(...messages));
    }
  }
}
