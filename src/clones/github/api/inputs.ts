import * as z from 'zod';
import { isoSeconds, parseIsoTime } from '../../../world/clock.js';
import { integer } from '../../../world/parameters.js';

export interface RepoAddress {
  owner: string;
  repo: string;
}

export interface IssueAddress extends RepoAddress {
  issue_number: number;
}

/** The schemas of an object's fields, to spread into a larger one. */
export type Shape<Input> = {
  [Name in keyof Input]-?: undefined extends Input[Name]
    ? z.ZodOptional<z.ZodType<Input[Name]>>
    : z.ZodType<Input[Name]>;
};

/** The input of an operation under `/repos/{owner}/{repo}`. */
export function repoInput<More extends z.ZodRawShape>(more: More): z.ZodObject<Shape<RepoAddress> & More> {
  return z.object({
    owner: z.string().describe('Repository owner'),
    repo: z.string().describe('Repository name'),
    ...more,
  });
}

/** The input of an operation under `/repos/{owner}/{repo}/issues/{issue_number}`. */
export function issueInput<More extends z.ZodRawShape>(more: More): z.ZodObject<Shape<IssueAddress> & More> {
  return repoInput({ issue_number: integer(), ...more });
}

/** An ISO 8601 time, given back in the form that records hold, so that the two compare as text. */
export function timestamp(): z.ZodType<string> {
  return z
    .string()
    .transform((value, context) => {
      // A `+` that was not escaped in a query string arrives as a space.
      const ms = parseIsoTime(value.replace(/(T[\d:.]+) (\d{2}:?\d{2})$/, '$1+$2'));
      if (ms !== undefined) return isoSeconds(ms);
      context.addIssue({ code: 'custom', message: 'Expected a time in the form YYYY-MM-DDTHH:MM:SSZ' });
      return z.NEVER;
    })
    .describe('An ISO 8601 time');
}

export function direction(fallback: 'asc' | 'desc'): z.ZodDefault<z.ZodEnum<{ asc: 'asc'; desc: 'desc' }>> {
  return z.enum(['asc', 'desc']).default(fallback);
}
