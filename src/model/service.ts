import type { Json } from './json.js';

/** How to talk to an agent that is an HTTP service. Its texts may hold placeholders, which are filled at each turn. */
export interface ServiceSpec {
  /** A path that answers 2xx once the service is ready. Without one, it is ready when it listens. */
  ready?: string;
  startTimeoutMs: number;
  method: string;
  /** With the query, if there is one. */
  path: string;
  /** By their names in lower case. */
  headers: Record<string, string>;
  body?: Json;
  /** Where the answer is in a JSON reply, or in each event of a stream. */
  answer?: { text: string; steps: PathStep[] };
  /** The only name of a server-sent event that carries the answer. */
  answerEvent?: string;
  /** Whether the pieces of a stream are joined, or the last is the whole answer. */
  pieces: 'all' | 'last';
  /** A turn is over when, after its reply, the clones have had no call for this long. */
  settleMs: number;
}

/** A key, a position (from the end when negative), or `*` for every item. */
export type PathStep = string | number;

export const PLACEHOLDERS = ['MESSAGE', 'MESSAGES', 'HISTORY', 'SESSION_ID', 'TURN', 'PORT'] as const;

export type Placeholder = (typeof PLACEHOLDERS)[number];

/** `$NAME`, `${NAME}`, or `$$` for a dollar sign. */
export const TEMPLATE_MARK = /\$(?:\$|\{(\w+)\}|([A-Z][A-Z0-9_]*)\b)/g;

/** The placeholders that are known at the start, and so may stand in the command and its variables. */
export const START_MARK = /\$(?:\{(?:PORT|(?:AGENT_)?SESSION_ID)\}|(?:PORT|(?:AGENT_)?SESSION_ID)\b)/g;

const OTHER_NAMES: Record<string, Placeholder> = {
  AGENT_TASK: 'MESSAGE',
  AGENT_SESSION_ID: 'SESSION_ID',
  AGENT_TURN: 'TURN',
};

export function placeholderNamed(name: string): Placeholder | undefined {
  return Object.hasOwn(OTHER_NAMES, name) ? OTHER_NAMES[name] : PLACEHOLDERS.find((known) => known === name);
}

export function isJsonType(contentType: string): boolean {
  return /^[\w-]+\/([\w.-]+\+)?json\s*(;|$)/i.test(contentType);
}

export function isFormType(contentType: string): boolean {
  return /^application\/x-www-form-urlencoded\b/i.test(contentType);
}
