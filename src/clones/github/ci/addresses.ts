import { found } from '../api/errors.js';
import type { RepoAddress } from '../api/inputs.js';
import type { Acting } from '../context.js';
import { ADMINS_ONLY, readRepo, writeRepo } from '../repos/access.js';
import type { Job, WorkflowRun } from './collections.js';

/** A record, if it belongs to the repository at an address. Otherwise it is not found. */
export function ownedBy<Row extends { repo: string }>(acting: Acting, address: RepoAddress, row: Row | undefined): Row {
  return found(row?.repo === readRepo(acting, address).full_name ? row : undefined);
}

export interface RunAddress extends RepoAddress {
  run_id: number;
  attempt_number?: number;
}

/** A run, as it stood in an earlier attempt if the address names one. */
export function readRun(acting: Acting, address: RunAddress): WorkflowRun {
  const run = ownedBy(acting, address, acting.db.workflow_runs.get(address.run_id));
  const { attempt_number: attempt = run.run_attempt } = address;
  return attempt === run.run_attempt ? run : found(acting.db.earlier_attempts.get(run.id, attempt));
}

export function writeRun(acting: Acting, address: RunAddress): WorkflowRun {
  writeRepo(acting, address, 'write', ADMINS_ONLY);
  return readRun(acting, address);
}

export function readJob(acting: Acting, address: RepoAddress & { job_id: number }): Job {
  ownedBy(acting, address, acting.db.check_runs.get(address.job_id));
  return found(acting.db.workflow_jobs.get(address.job_id));
}
