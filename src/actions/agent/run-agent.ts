import type { AgentRunParams } from '../../model/agent.js';
import { variablesIn } from '../../system/secrets.js';
import { expandVariables } from '../../system/variables.js';
import { converse, prepareConversation } from '../conversation/converse.js';
import { defineAction, type PrepareContext } from '../define-action.js';
import { agentFilesIn, collectAgent, taskVariables, turnVariables } from './contract.js';

/** Runs an agent as a local process under the harness contract. */
export default defineAction<AgentRunParams>({
  name: 'agent.run',

  prepare: prepareProcessAgent,

  run(params, context) {
    const { command, cwd, env: own } = params.agent;
    const { subject, signal } = context;
    const files = agentFilesIn(subject.folder);
    return converse(params, context, async (turn, turnContext) => {
      const contract = { ...taskVariables(params, files, context), ...turnVariables(turn, subject.folder) };
      const env = { ...subject.environmentFor(own), ...contract };
      const result = await subject.run({ command, cwd, env, timeoutMs: turn.leftMs, signal });
      return collectAgent(params, files, result, turnContext);
    });
  },
});

export async function prepareProcessAgent(params: AgentRunParams, context: PrepareContext): Promise<void> {
  const { redactor, environment } = context;
  // A variable is also a secret when it is passed on under a secret's name.
  for (const [name, value] of Object.entries(params.agent.env))
    redactor.learn({ [name]: expandVariables(value, environment) });
  for (const variables of variablesIn(params.agent.command)) redactor.learn(variables);
  await prepareConversation(params, context);
}
