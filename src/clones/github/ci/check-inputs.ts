import * as z from 'zod';
import { refusal } from '../api/errors.js';
import { type Shape, timestamp } from '../api/inputs.js';
import type { CheckFields } from './checks.js';
import {
  type Annotation,
  type CheckRun,
  CONCLUSIONS,
  type Conclusion,
  type Progress,
  STATUSES,
} from './collections.js';

const MOST_ANNOTATIONS_AT_ONCE = 50;
const LONGEST_OUTPUT = 65_535;

export interface CheckReport {
  details_url?: string;
  external_id?: string;
  status?: Progress['status'];
  conclusion?: Conclusion;
  started_at?: string;
  completed_at?: string;
  output?: { title?: string; summary: string; text?: string; annotations?: Annotation[] };
}

export function annotationFields(): Shape<Annotation> {
  const place = z.number().int().positive();
  return {
    path: z.string(),
    start_line: place,
    end_line: place,
    start_column: place.optional(),
    end_column: place.optional(),
    annotation_level: z.enum(['notice', 'warning', 'failure']),
    message: z.string(),
    title: z.string().max(255).optional(),
    raw_details: z.string().optional(),
  };
}

/** Pictures and buttons show only on GitHub's own pages, and no endpoint gives them back. */
export function checkReport(): Shape<CheckReport> {
  const output = z.object({
    title: z.string().optional(),
    summary: z.string().max(LONGEST_OUTPUT),
    text: z.string().max(LONGEST_OUTPUT).optional(),
    annotations: z.array(z.object(annotationFields())).max(MOST_ANNOTATIONS_AT_ONCE).optional(),
  });
  return {
    details_url: z.string().optional(),
    external_id: z.string().optional(),
    status: z.enum(STATUSES).optional(),
    conclusion: z.enum(CONCLUSIONS).optional(),
    started_at: timestamp().optional(),
    completed_at: timestamp().optional(),
    output: output.optional(),
  };
}

/** What a report changes in a check run. A conclusion completes it, and annotations add to those that it has. */
export function reportedFields(report: CheckReport, now: string, before?: CheckRun): CheckFields {
  const { details_url, external_id, started_at, output } = report;
  const status = report.conclusion ? 'completed' : (report.status ?? before?.status ?? 'queued');
  const conclusion = status === 'completed' ? (report.conclusion ?? before?.conclusion ?? null) : null;
  if (!conclusion && (status === 'completed' || report.completed_at)) {
    throw refusal(422, 'Invalid request.\n\n"conclusion" wasn\'t supplied.');
  }
  if (output && !before && output.title === undefined)
    throw refusal(422, 'Invalid request.\n\n"title" wasn\'t supplied.');
  return {
    ...{ details_url, external_id, started_at, status, conclusion },
    completed_at: conclusion && (report.completed_at ?? before?.completed_at ?? now),
    title: output?.title,
    summary: output?.summary,
    text: output?.text,
    annotations: [...(before?.annotations ?? []), ...(output?.annotations ?? [])],
  };
}
