import type { AgentRunParams } from '../../model/agent.js';
import { expandVariables } from '../../system/variables.js';
import { defineAction } from '../define-action.js';
import { agentFilesIn, collectAgent, taskVariables } from './contract.js';

/** Runs an agent as a local process under the harness contract. */
export default defineAction<AgentRunParams>({
  name: 'agent.run',

  prepare({ agent }, { redactor, environment }) {
    // A variable is also a secret when it is passed on under a secret's name.
    for (const [name, value] of Object.entries(agent.env))
      redactor.learn({ [name]: expandVariables(value, environment) });
  },

  async run(params, context) {
    const { agent, timeoutMs } = params;
    const { subject, signal } = context;
    const files = agentFilesIn(subject.folder);
    const env = { ...subject.environmentFor(agent.env), ...taskVariables(params, files, context) };
    const result = await subject.run({ command: agent.command, cwd: agent.cwd, env, timeoutMs, signal });
    return collectAgent(params, files, result, context);
  },
});
