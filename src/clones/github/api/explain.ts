import { formatPath } from '../../../model/json.js';
import type { Exchange } from '../../../world/define-clone.js';
import type { InputIssue, Reply, Trouble } from '../../../world/exchange.js';
import type { GitHubCollections } from '../collections.js';
import { errorReply } from './errors.js';
import { exhaustedHeaders, unspentHeaders } from './rate-limits.js';

/** Path parameters that are numbers. GitHub has no route for anything else in their place. */
const NUMBER_IN_PATH = /_(number|id)$/;

export function explain(trouble: Trouble, exchange: Exchange<GitHubCollections>): Reply {
  switch (trouble.kind) {
    case 'unknown-endpoint':
      return errorReply(404, 'Not Found', { errors: [trouble.message] });
    case 'gap':
    case 'unknown-parameter':
      return errorReply(422, trouble.message);
    case 'malformed-body':
      return errorReply(400, 'Problems parsing JSON');
    case 'too-large':
      return errorReply(413, trouble.message);
    case 'rate-limit':
      return errorReply(429, 'API rate limit exceeded', { headers: exhaustedHeaders(exchange) });
    case 'server-error':
      return errorReply(500, 'Server Error');
    case 'forbidden':
      return errorReply(403, 'Resource not accessible by personal access token', { headers: unspentHeaders(exchange) });
    case 'invalid-input':
      return invalidInput(trouble.issues, exchange);
  }
}

function invalidInput(issues: InputIssue[], { request }: Exchange<GitHubCollections>): Reply {
  const segments = request.path.split('/');
  if (issues.some(({ path, value }) => NUMBER_IN_PATH.test(String(path[0])) && segments.includes(value as string))) {
    return errorReply(404, 'Not Found');
  }
  if (request.method !== 'GET') return errorReply(422, `Invalid request.\n\n${issues.map(sentenceFor).join('\n')}`);
  const resource = segments[1] === 'search' ? 'Search' : 'Request';
  const errors = issues.map(({ path, code, value }) => ({
    resource,
    field: formatPath(path),
    code: code === 'missing' ? ('missing' as const) : ('invalid' as const),
    value,
  }));
  return errorReply(422, 'Validation Failed', { errors });
}

function sentenceFor({ path, code, value, message }: InputIssue): string {
  if (code === 'missing') return `"${formatPath(path)}" wasn't supplied.`;
  return `For 'properties/${path.join('/')}', ${JSON.stringify(value)} is not valid. ${message}.`;
}
