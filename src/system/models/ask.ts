import { generateText, type ModelMessage } from 'ai';
import * as z from 'zod';
import { headOf } from '../../model/text.js';
import { type Connection, connect, type ResponseFormat } from './connect.js';
import { ModelFailure } from './model-failure.js';

export interface Question {
  instructions: string;
  messages: ModelMessage[];
  /** The shape of the reply, for providers that can enforce one. The instructions must describe it too. */
  schema?: z.ZodType;
  signal?: AbortSignal;
}

const TRY_ANOTHER = 'Run it again, or choose another model with --model.';
const LONGEST_QUOTED_REPLY = 160;

/** One whole reply, as text. Throws a `ModelFailure` for a refusal, and for a reply that did not reach its end. */
export async function ask(connection: Connection, question: Question): Promise<string> {
  const { instructions, messages, schema, signal } = question;
  const { label, protocol } = connection.choice;
  const generate = async (responseFormat?: ResponseFormat): ReturnType<typeof generateText> =>
    generateText({
      model: await connect({ ...connection, responseFormat }),
      system: instructions,
      messages,
      maxRetries: 0,
      abortSignal: signal,
    });
  const format = schema && ({ type: 'json', schema: z.toJSONSchema(schema, { target: 'draft-7' }) } as ResponseFormat);
  const { text, finishReason, rawFinishReason } = await generate(format).catch((error: unknown) => {
    // Endpoints that call themselves compatible differ on whether they take a schema.
    const refusesSchema = error instanceof ModelFailure && /response_format|json_schema/i.test(error.message);
    if (!refusesSchema || !protocol.startsWith('openai')) throw error;
    return generate();
  });
  // Small servers leave the reason out, or have their own word for it. JSON that is whole was not cut short.
  if (finishReason === 'stop' || (finishReason === 'other' && parseReply(text) !== undefined)) return text;
  if (finishReason === 'content-filter')
    throw new ModelFailure(`${label} refused to answer${quote(text)}`, TRY_ANOTHER);
  throw new ModelFailure(`the reply of ${label} was cut short (${rawFinishReason ?? 'no reason given'})`, TRY_ANOTHER);
}

/** The JSON that is the whole of a reply, apart from a code fence or leading thoughts. Undefined if there is none. */
export function parseReply(text: string): unknown {
  const reply = text.replace(/^\s*<think>[\s\S]*?<\/think>/, '').trim();
  try {
    return JSON.parse(/^```(?:json)?([\s\S]*)```$/i.exec(reply)?.[1] ?? reply);
  } catch {
    return undefined;
  }
}

export function unusableReply(label: string, problem: string, text = ''): ModelFailure {
  return new ModelFailure(`the reply of ${label} ${problem}${quote(text)}`, TRY_ANOTHER);
}

function quote(text: string): string {
  return text.trim() === '' ? '' : `: ${JSON.stringify(headOf(text.trim(), LONGEST_QUOTED_REPLY))}`;
}
