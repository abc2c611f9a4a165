import { readFileSync } from 'node:fs';
import * as z from 'zod';
import { InputError, messageOf } from '../../../model/errors.js';
import { formatPath, type Json } from '../../../model/json.js';
import { writeAtomically } from '../../../system/files.js';
import { withoutRepeats, withRepeats } from './repeats.js';

const FORMAT_VERSION = 1;
const RECORD_AGAIN = 'Record it with --model-calls record.';

const ANY_JSON = z.custom<Json>((value) => value !== undefined);
const COUNT = z.number().min(0);

const REPLY = z.object({
  status: z.int().min(200).max(599),
  contentType: z.string().regex(/^[ -~]*$/),
  /** The agent hung up before the end. */
  isCut: z.literal(true).optional(),
  // It has one of these four.
  json: ANY_JSON.optional(),
  events: z.array(z.string()).optional(),
  text: z.string().optional(),
  base64: z.string().optional(),
});

const EXCHANGE = z.object({
  caller: z.enum(['agent', 'judge', 'user']),
  endpoint: z.string(),
  /** Of proofloop's own calls, whose requests do not name it. */
  model: z.string().optional(),
  repeats: z.record(z.string(), z.union([z.literal('all'), z.int().min(1)])).optional(),
  request: ANY_JSON,
  /** Missing when the agent did not wait for one. */
  reply: REPLY.optional(),
  tokens: z.object({ input: COUNT, output: COUNT, cacheRead: COUNT, cacheWrite: COUNT }).optional(),
});

const TAPE = z.object({
  tapeVersion: z.literal(FORMAT_VERSION),
  /** Of the run that was recorded. */
  verdict: z.enum(['passed', 'failed']),
  clock: z.iso.datetime(),
  /** The names of the keys and base URLs that the agent had. */
  variables: z.array(z.string()),
  /** One for each trial. */
  takes: z.array(z.array(EXCHANGE)).min(1),
});

export type TapedReply = z.infer<typeof REPLY>;
export type StoredExchange = z.infer<typeof EXCHANGE>;
export type Exchange = Omit<StoredExchange, 'repeats'>;
export type Tape = Omit<z.infer<typeof TAPE>, 'tapeVersion' | 'takes'> & { takes: Exchange[][] };

/** Throws an `InputError` about `file`, which is how the user knows `path`. */
export function readTape(path: string, file: string): Tape {
  const refuse = (cause: string, remedy = RECORD_AGAIN): never => {
    throw new InputError({ file, cause, remedy });
  };
  let data: { tapeVersion?: number } | null = null;
  try {
    data = JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    refuse(isMissing ? 'there is no tape to replay' : `this tape cannot be read: ${messageOf(error)}`);
  }
  if (Number(data?.tapeVersion) > FORMAT_VERSION) {
    refuse(`this tape has format ${data?.tapeVersion}, which a later proofloop wrote`, 'Upgrade proofloop.');
  }
  const { data: tape, error } = TAPE.safeParse(data);
  if (tape) return { ...tape, takes: tape.takes.map(withRepeats) };
  const [{ path: place, message }] = error.issues as [z.core.$ZodIssue];
  return refuse(`this tape is damaged at ${formatPath(place) || 'its start'}: ${message}`);
}

export function writeTape(path: string, tape: Tape): void {
  const stored = { tapeVersion: FORMAT_VERSION, ...tape, takes: tape.takes.map(withoutRepeats) };
  writeAtomically(path, `${JSON.stringify(stored, null, 2)}\n`);
}
