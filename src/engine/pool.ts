import { Stage, type StageSetting } from './stage.js';

export interface Job {
  /** Jobs with the same setting object can share a stage. */
  setting: StageSetting;
  run(stage: Stage): Promise<void>;
}

/**
 * Runs jobs in order, `concurrency` at a time, each worker on a stage of its own. An abort starts no more. When a job
 * throws, `stopping` is aborted, and the error is rethrown once the other workers have wound down.
 */
export async function runJobs(jobs: Iterator<Job>, concurrency: number, stopping: AbortController): Promise<void> {
  const workers = Array.from({ length: concurrency }, () =>
    work(jobs, stopping.signal).catch((error) => {
      stopping.abort();
      throw error;
    }),
  );
  const failure = (await Promise.allSettled(workers)).find((worker) => worker.status === 'rejected');
  if (failure) throw failure.reason;
}

async function work(jobs: Iterator<Job>, signal: AbortSignal): Promise<void> {
  let stage: Stage | undefined;
  let setting: StageSetting | undefined;
  try {
    while (!signal.aborted) {
      const { done, value: job } = jobs.next();
      if (done) return;
      if (!stage || job.setting !== setting) {
        stage?.close();
        setting = job.setting as StageSetting;
        stage = await Stage.open(setting);
      }
      await job.run(stage);
    }
  } finally {
    stage?.close();
  }
}
