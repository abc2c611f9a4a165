import type { ModelMessage } from 'ai';
import type { ModelAgentParams } from '../../model/agent.js';
import { InputError } from '../../model/errors.js';
import { chooseAgentModel, type ModelChoice } from '../../system/models/choose-model.js';
import { converse, prepareConversation } from '../conversation/converse.js';
import { defineAction, type PrepareContext } from '../define-action.js';

/** The built-in agent: a model with the clones' MCP tools and nothing else. */
export default defineAction<ModelAgentParams>({
  name: 'agent.model',

  async prepare(params, context) {
    try {
      choiceOf(params, context);
    } catch (error) {
      throw error instanceof InputError ? error.at({ place: '--agent-model' }) : error;
    }
    await prepareConversation(params, context);
  },

  async run(params, context) {
    const choice = choiceOf(params, context);
    if (params.preflight) return { status: 'passed', detail: `there is a key for ${choice.label}` };
    const { runToolLoop } = await import('./tool-loop.js');
    const messages: ModelMessage[] = [];
    return converse(params, context, (turn, turnContext) =>
      runToolLoop(choice, { ...params, turn, messages }, turnContext),
    );
  },
});

function choiceOf({ model }: ModelAgentParams, { modelFlags, environment }: PrepareContext): ModelChoice {
  return chooseAgentModel(model, { flags: modelFlags, variables: environment });
}
