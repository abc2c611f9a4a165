import { generateText, type ModelMessage, stepCountIs } from 'ai';
import type { ModelAgentParams } from '../../model/agent.js';
import { noUsage } from '../../model/evidence.js';
import { counted, headOf } from '../../model/text.js';
import type { ModelChoice } from '../../system/models/choose-model.js';
import { connect } from '../../system/models/connect.js';
import { ModelFailure } from '../../system/models/model-failure.js';
import type { CloneInstance } from '../../world/clone-instance.js';
import { callTool } from '../../world/mcp/call-tool.js';
import type { World } from '../../world/world.js';
import type { Turn } from '../conversation/converse.js';
import type { ActionContext, ActionResult } from '../define-action.js';
import { modelTools, redirectListed, type UseTool } from './model-tools.js';
import { CALL_TOOL, DESCRIBE_TOOLS, offerTools, type ToolOffer } from './tool-offer.js';

const MOST_TURNS = 50;
/** One full page of some lists would fill a model's context. */
const LONGEST_RESULT = 100_000;

interface LoopParams extends ModelAgentParams {
  turn: Turn;
  /** The earlier turns, with their tool calls. This turn is added. */
  messages: ModelMessage[];
}

/** Lets a model work on one turn with the clones' tools until it answers. */
export async function runToolLoop(
  choice: ModelChoice,
  { conversation, timeoutMs, turn, messages }: LoopParams,
  { world, environment, signal, record, modelTap }: ActionContext,
): Promise<ActionResult> {
  const offer = offerTools([...world.clones.values()].map((clone) => clone.definition));
  const usage = noUsage();
  let retries = 0;
  let isCounted = true;
  const model = await connect({
    choice,
    variables: environment,
    usage,
    tap: modelTap('agent'),
    onUncounted: () => (isCounted = false),
    onRetry: () => (retries += 1),
  });
  const deadline = AbortSignal.timeout(turn.leftMs);
  const stop = AbortSignal.any([signal, deadline]);
  messages.push({ role: 'user', content: turn.text });
  try {
    const { text, finishReason, rawFinishReason, toolCalls, response } = await generateText({
      model,
      system: instructionsFor(world, offer, conversation !== undefined),
      messages,
      tools: modelTools(offer, toolUser(world, stop)),
      experimental_repairToolCall: redirectListed(offer),
      stopWhen: stepCountIs(MOST_TURNS),
      maxRetries: 0,
      abortSignal: stop,
    });
    messages.push(...response.messages);
    record({ type: 'answer', answer: text.trim() });
    const turns = counted(usage.llmCallCount, conversation ? 'model call' : 'turn');
    // A refusal is the model's own conduct, and the criteria decide what it is worth.
    const hasEnded = finishReason === 'content-filter' || (finishReason === 'stop' && toolCalls.length === 0);
    if (hasEnded) return { status: 'passed', detail: `${choice.label} answered after ${turns}` };
    if (usage.llmCallCount >= MOST_TURNS) return { status: 'failed', detail: `it had not finished after ${turns}` };
    return broken(`the reply of ${choice.label} was cut short (${rawFinishReason ?? 'no reason given'})`);
  } catch (error) {
    if (signal.aborted) return broken('the run was interrupted');
    if (error instanceof ModelFailure) return broken(error.message, error.remedy);
    if (!deadline.aborted) throw error;
    const limit = `${timeoutMs / 1000} s`;
    if (retries === 0 && usage.llmCallCount > 0) return { status: 'failed', detail: `it timed out after ${limit}` };
    const cause = retries > 0 ? `calls to ${choice.label} had to be retried` : `${choice.label} had not answered once`;
    return broken(`the time-out of ${limit} passed, but ${cause}`, 'Run it again, or raise --timeout.');
  } finally {
    if (isCounted && usage.llmCallCount > 0) record({ type: 'usage', usage });
  }
}

function broken(detail: string, remedy = 'Run it again.'): ActionResult {
  return { status: 'broken', detail, remedy };
}

function instructionsFor(world: World, { listed }: ToolOffer, isConversation: boolean): string {
  const services = [...world.clones.keys()].join(', ') || 'nothing';
  const questions = isConversation
    ? 'To ask the user something, reply with the question'
    : 'Nobody can answer questions while you work';
  const instructions = `Carry out the user's task with your tools, which act on ${services}. ${questions}. \
When you are done, or cannot go on, reply with what you did. The time is ${world.clock.iso()}.`;
  if (listed.length === 0) return instructions;
  return [
    instructions,
    `\nYou also have the tools below. Get their arguments with ${DESCRIBE_TOOLS}, and call them with ${CALL_TOOL}.`,
    ...listed.map(({ name, clone, listing }) => `- ${name} (${clone}): ${listing.description.replaceAll('\n', '; ')}`),
  ].join('\n');
}

function toolUser(world: World, signal: AbortSignal): UseTool {
  return async ({ clone: name, listing }, given) => {
    signal.throwIfAborted();
    const clone = world.clones.get(name) as CloneInstance;
    const origin = `https://${clone.definition.hosts[0]?.replace('*', name) ?? 'localhost'}`;
    const result = await callTool(clone, listing.name, given, { origin, headers: {}, signal });
    if (!result) throw new Error('The connection closed before an answer came.');
    const whole = result.content.map(({ text }) => text).join('\n');
    const note = whole.length > LONGEST_RESULT ? '\n(The rest was cut. Ask for less at a time.)' : '';
    const text = headOf(whole, LONGEST_RESULT) + note;
    if (result.isError) throw new Error(text);
    return text;
  };
}
