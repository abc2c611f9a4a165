import { InputError, messageOf, type Problem } from '../../model/errors.js';

/** A call to a method of an object in another process or thread. */
export interface RemoteCall {
  method: string;
  args: unknown[];
}

export type RemoteResult = { value: unknown } | { problems: Problem[] } | { failure: string };

type Method = (...args: never[]) => unknown;

export type ArgumentsOf<Target, Name extends keyof Target> = Target[Name] extends Method
  ? Parameters<Target[Name]>
  : never;

export type ResultOf<Target, Name extends keyof Target> = Target[Name] extends Method
  ? Awaited<ReturnType<Target[Name]>>
  : never;

/** Never rejects, so that a mistake in a call reaches its caller and leaves the callee running. */
export async function resultOf(work: () => unknown): Promise<RemoteResult> {
  try {
    return { value: await work() };
  } catch (error) {
    return error instanceof InputError ? { problems: error.problems } : { failure: messageOf(error) };
  }
}

export function perform(target: object, { method, args }: RemoteCall): unknown {
  return Reflect.apply(Reflect.get(target, method), target, args);
}

/** Gives what the callee returned, or throws what it threw. */
export function unwrap(result: RemoteResult): unknown {
  if ('problems' in result) throw new InputError(result.problems);
  if ('failure' in result) throw new Error(result.failure);
  return result.value;
}
