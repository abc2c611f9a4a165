import type { Exchange } from '../../../world/define-clone.js';
import { type InputIssue, Refusal, Reply, type Trouble } from '../../../world/exchange.js';

export interface ErrorDetails {
  code?: string;
  decline_code?: string;
  param?: string;
  charge?: string;
  payment_intent?: object;
  setup_intent?: object;
  payment_method?: object;
}

export interface ApiError extends ErrorDetails {
  type: 'api_error' | 'card_error' | 'idempotency_error' | 'invalid_request_error';
  message: string;
}

/** An answer given before the endpoint began its work. Stripe saves none of these under an idempotency key. */
export class Rejection extends Reply {}

export function errorReply(status: number, error: ApiError, Kind: typeof Reply = Reply): Reply {
  const docUrl = error.code && `https://stripe.com/docs/error-codes/${error.code.replaceAll('_', '-')}`;
  return new Kind(status, JSON.stringify({ error: { ...error, doc_url: docUrl } }), {
    headers: { 'content-type': 'application/json' },
    error: error.message,
  });
}

export function rejection(status: number, message: string, details: ErrorDetails = {}): Reply {
  return errorReply(status, { type: 'invalid_request_error', message, ...details }, Rejection);
}

export function invalid(message: string, details: ErrorDetails = {}, status = 400): Refusal {
  return new Refusal(errorReply(status, { type: 'invalid_request_error', message, ...details }));
}

/** For a card that is refused with nothing to keep. A declined charge stays on record, so it is returned instead. */
export function cardRefusal(error: Omit<ApiError, 'type'>): Refusal {
  return new Refusal(errorReply(402, { type: 'card_error', ...error }));
}

export function missing(param: string, message = `Missing required param: ${param}.`): Refusal {
  return new Refusal(rejection(400, message, { code: 'parameter_missing', param }));
}

export function unknownParameter(param: string): Reply {
  return rejection(400, `Received unknown parameter: ${param}`, { code: 'parameter_unknown', param });
}

/** Refuses more than one of these parameters. */
export function checkExclusive(parameters: Record<string, unknown>): void {
  const sent = Object.keys(parameters).filter((name) => parameters[name] !== undefined);
  if (sent.length < 2) return;
  const message = `You may only specify one of these parameters: ${sent.join(', ')}.`;
  throw new Refusal(rejection(400, message, { code: 'parameters_exclusive', param: sent[0] }));
}

const NOUNS: Record<string, string> = {
  payment_methods: 'PaymentMethod',
  setup_intents: 'setupintent',
  invoice_items: 'Invoice Item',
  checkout_sessions: 'checkout.session',
  payment_intents: 'payment_intent',
  card_tokens: 'token',
};

export function notFound(kind: string, id: string, param?: string): Refusal {
  const noun = NOUNS[kind] ?? kind.slice(0, -1).replaceAll('_', ' ');
  return invalid(`No such ${noun}: '${id}'`, { code: 'resource_missing', param: param ?? 'id' }, param ? 400 : 404);
}

export function withRequestId(reply: Reply, { ids }: Pick<Exchange, 'ids'>): Reply {
  reply.headers['request-id'] = `req_${ids.token(14)}`;
  return reply;
}

export function explain(trouble: Trouble, exchange: Pick<Exchange, 'ids'>): Reply {
  return withRequestId(replyTo(trouble), exchange);
}

function replyTo(trouble: Trouble): Reply {
  switch (trouble.kind) {
    case 'unknown-parameter':
      return unknownParameter(trouble.parameter);
    case 'invalid-input':
      return replyToIssue(trouble.issues[0] as InputIssue);
    case 'rate-limit': {
      const message =
        'Request rate limit exceeded. Learn more about rate limits here https://stripe.com/docs/rate-limits.';
      const reply = rejection(429, message, { code: 'rate_limit' });
      reply.headers['stripe-rate-limited-reason'] = 'global-rate';
      return reply;
    }
    case 'server-error':
      return errorReply(500, { type: 'api_error', message: 'An unknown error occurred' }, Rejection);
    case 'forbidden':
      return rejection(403, 'The provided key does not have the required permissions for this endpoint.');
    case 'unknown-endpoint':
      return rejection(404, trouble.message);
    case 'too-large':
      return rejection(413, trouble.message);
    default:
      return rejection(400, trouble.message);
  }
}

function replyToIssue({ path, code, message, value }: InputIssue): Reply {
  if (code === 'unrecognized_keys') return unknownParameter(bracketed([...path, ...(value as string[]).slice(0, 1)]));
  const param = bracketed(path);
  if (code === 'missing') return missing(param).reply;
  if (value === '') {
    const advice = `however '${param}' cannot be unset. You should remove '${param}' from your request or supply a non-empty value.`;
    const text = `You passed an empty string for '${param}'. We assume empty values are an attempt to unset a parameter; ${advice}`;
    return rejection(400, text, { code: 'parameter_invalid_empty', param });
  }
  const shown = typeof value === 'object' ? JSON.stringify(value) : String(value);
  if (code === 'custom') return rejection(400, message, { param, code: CUSTOM_CODES[message.split(':')[0] ?? ''] });
  if (code === 'invalid_value') {
    const choices = message
      .replace(/^.*?expected (one of )?/, '')
      .replaceAll('"', '')
      .replaceAll('|', ', ');
    return rejection(400, `Invalid ${param}: must be one of ${choices}`, { param });
  }
  if (code === 'invalid_type') {
    const expected = /expected (\w+)/.exec(message)?.[1] ?? 'value';
    const isInteger = expected === 'number' || expected === 'int';
    const text = `Invalid ${isInteger ? 'integer' : expected.replace('record', 'object')}: ${shown}`;
    return rejection(400, text, { param, code: isInteger ? 'parameter_invalid_integer' : undefined });
  }
  const [, bound, limit] = /expected number to be ([<>])=(-?[\d.]+)/.exec(message) ?? [];
  if (bound) {
    const text = `This value must be ${bound === '>' ? 'greater' : 'less'} than or equal to ${limit}.`;
    return rejection(400, text, { param, code: 'parameter_invalid_integer' });
  }
  return rejection(400, `Invalid ${param}: ${code === 'invalid_union' ? shown : message}`, { param });
}

/** By the words that such a message starts with. */
const CUSTOM_CODES: Record<string, string> = { 'Invalid email address': 'email_invalid', 'Invalid URL': 'url_invalid' };

function bracketed([first, ...rest]: PropertyKey[]): string {
  return `${String(first)}${rest.map((part) => `[${String(part)}]`).join('')}`;
}
