import { gradeChecks } from '../checks/grade.js';
import type { AgentTask } from '../model/agent.js';
import type { CheckResult } from '../model/check.js';
import { mostTurnsOf } from '../model/conversation.js';
import { type Evidence, emptyEvidence } from '../model/evidence.js';
import type { Plan } from '../model/plan.js';
import { type LoadClone, SeededWorld } from '../world/world.js';

/** How an agent that starts, does nothing and exits would fare. A scenario that it passes proves little. */
export interface IdleOutcome {
  /** One for each check, in order. */
  results: CheckResult[];
  passes: boolean;
  warning?: string;
}

export async function gradeIdleAgent(plan: Plan, loadClone: LoadClone): Promise<IdleOutcome> {
  const world = await SeededWorld.build(plan.world, loadClone);
  const { results } = gradeChecks(plan.checks, idleEvidence(plan), world.snapshot());
  const count = (status: CheckResult['status']): number => results.filter((result) => result.status === status).length;
  if (results.length === 0) {
    return { results, passes: false, warning: 'Nothing is checked, so a run can never pass: it ends inconclusive.' };
  }
  if (count('passed') === results.length) {
    const warning = 'An agent that does nothing would pass this scenario. Add a criterion that only the work can meet.';
    return { results, passes: true, warning };
  }
  const breaksRequirement = results.some(
    (result, position) => plan.checks[position]?.required && result.status === 'failed',
  );
  if (!breaksRequirement && count('ungraded') === 0 && (100 * count('passed')) / results.length >= plan.passThreshold) {
    const warning = `An agent that does nothing would reach the pass threshold of ${plan.passThreshold}. Raise it.`;
    return { results, passes: true, warning };
  }
  const restsOnJudge = count('failed') === 0 && count('passed') > 0;
  const warning = 'An agent that does nothing fails no criterion that can be graded here. Add a [D] one that it fails.';
  return { results, passes: false, ...(restsOnJudge && { warning }) };
}

function idleEvidence({ proof }: Plan): Evidence {
  const steps = Object.entries(proof.nodes).map(([id, { action, intent }]): Evidence['steps'][number] => ({
    id,
    action,
    intent,
    phase: 'proof',
    status: 'passed',
    detail: 'it did nothing',
    atMs: 0,
    durationMs: 0,
    output: null,
  }));
  const { conversation }: Partial<AgentTask> = proof.nodes[proof.entry]?.params ?? {};
  const turns = Array.from({ length: mostTurnsOf(conversation) }, (_, index) => ({
    turn: index + 1,
    user: '',
    answer: '',
  }));
  return { ...emptyEvidence(), steps, turns };
}
