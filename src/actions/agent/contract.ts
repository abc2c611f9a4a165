import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentTask } from '../../model/agent.js';
import type { Environment, ProcessResult } from '../../system/process/run-process.js';
import type { Turn } from '../conversation/converse.js';
import type { ActionContext, ActionResult } from '../define-action.js';
import { takeAgentFile, usageFrom } from './agent-files.js';
import { answerOf } from './answer.js';
import { judgeEnding } from './ending.js';

export const HISTORY_FILE = 'history.json';

/** Where the agent may leave its token counts and its own trace. */
export interface AgentFiles {
  metrics: string;
  trace: string;
}

export function agentFilesIn(folder: string): AgentFiles {
  return { metrics: join(folder, 'metrics.json'), trace: join(folder, 'agent-trace.json') };
}

export function sessionIdOf({ runId, trial }: Pick<ActionContext, 'runId' | 'trial'>): string {
  return `${runId}-${trial}`;
}

/** The harness contract's variables for one trial, in both vocabularies. Undefined unsets an inherited one. */
export function taskVariables(task: AgentTask, files: AgentFiles, { runId, trial, world }: ActionContext): Environment {
  return {
    ...(task.model && { AGENT_MODEL: task.model, ARCHAL_ENGINE_MODEL: task.model }),
    AGENT_RUN_MODE: 'local',
    ARCHAL_ENGINE_MODE: 'local',
    AGENT_SESSION_ID: sessionIdOf({ runId, trial }),
    AGENT_NOW: new Date(world.clock.now()).toISOString(),
    AGENT_METRICS_FILE: files.metrics,
    ARCHAL_METRICS_FILE: files.metrics,
    AGENT_TRACE_FILE: files.trace,
    ARCHAL_AGENT_TRACE_FILE: files.trace,
    ARCHAL_PREFLIGHT: task.preflight ? '1' : undefined,
  };
}

/** What a process is told of its turn. The history is put in `folder`, which the process knows as `seenAs`. */
export function turnVariables({ number, text, history }: Turn, folder: string, seenAs = folder): Environment {
  // The agent may have left a link in its place.
  rmSync(join(folder, HISTORY_FILE), { recursive: true, force: true });
  writeFileSync(join(folder, HISTORY_FILE), JSON.stringify(history), { flag: 'wx' });
  return {
    AGENT_TASK: text,
    ARCHAL_ENGINE_TASK: text,
    AGENT_TURN: String(number),
    AGENT_HISTORY_FILE: `${seenAs}/${HISTORY_FILE}`,
  };
}

/** Records what an agent's process left behind, and says how its step went. */
export function collectAgent(
  task: AgentTask,
  files: AgentFiles,
  result: ProcessResult,
  context: ActionContext,
): ActionResult {
  const answer = answerOf(result.stdout);
  context.record({ type: 'answer', answer, isCut: result.isStdoutCut || undefined });
  const usage = usageFrom(takeAgentFile(files.metrics));
  if (usage) context.record({ type: 'usage', usage });
  return {
    ...judgeEnding(result, task.timeoutMs),
    output: {
      ending: result.ending,
      stdout: result.stdout.trim() === answer ? undefined : result.stdout,
      stderr: result.stderr,
      trace: takeAgentFile(files.trace),
    },
  };
}
