import { writeFileSync } from 'node:fs';

export interface AgentMetrics {
  inputTokens: number;
  outputTokens: number;
  llmCallCount: number;
}

/**
 * Tells proofloop how much the agent used its model. Give totals: a later call replaces an earlier one.
 * Outside a run it does nothing, so it can stay in production code.
 *
 * @example
 * reportAgentMetrics({ inputTokens: 1200, outputTokens: 300, llmCallCount: 2 });
 */
export function reportAgentMetrics(metrics: AgentMetrics): void {
  const file = process.env.AGENT_METRICS_FILE;
  if (file) writeFileSync(file, JSON.stringify(metrics));
}
