import type { AgentTask } from '../../model/agent.js';
import { type Message, mostTurnsOf } from '../../model/conversation.js';
import { noUsage, type Recorder, type Usage } from '../../model/evidence.js';
import type { Json } from '../../model/json.js';
import { counted } from '../../model/text.js';
import { ModelFailure } from '../../system/models/model-failure.js';
import type { ActionContext, ActionResult, PrepareContext } from '../define-action.js';

/** One thing that the user says, for the agent to answer. */
export interface Turn {
  /** From 1. */
  number: number;
  text: string;
  /** What both have said before. */
  history: readonly Message[];
  /** What remains of the time-out. */
  leftMs: number;
}

export interface TurnResult extends ActionResult {
  /** Time that was not the agent's, and so does not count towards the time-out. */
  idleMs?: number;
}

/** Has the agent take a turn. It records its answer and usage through the context that it is given. */
export type TakeTurn = (turn: Turn, context: ActionContext) => Promise<TurnResult>;

interface TakenTurn {
  result: TurnResult;
  answer: string;
  usage?: Usage;
}

/** Throws an `InputError` when a user is to be played and there is no model to do it. */
export async function prepareConversation({ conversation }: AgentTask, context: PrepareContext): Promise<void> {
  if (conversation && 'persona' in conversation) (await import('./played-user.js')).playerOf(conversation, context);
}

/** Takes an agent through its task and the user's later turns. It stops at the first turn that does not pass. */
export async function converse(task: AgentTask, context: ActionContext, takeTurn: TakeTurn): Promise<ActionResult> {
  if (!task.conversation) return takeTurn({ number: 1, text: task.task, history: [], leftMs: task.timeoutMs }, context);
  const taken: TakenTurn[] = [];
  const ending = await takeTurns(task, context, takeTurn, taken);
  const usage = totalOf(taken);
  if (usage) context.record({ type: 'usage', usage });
  return { ...ending, output: { turns: taken.map(({ result }): Json => result.output ?? null) } };
}

async function takeTurns(
  task: AgentTask,
  context: ActionContext,
  takeTurn: TakeTurn,
  taken: TakenTurn[],
): Promise<ActionResult> {
  let history: Message[] = [];
  let leftMs = task.timeoutMs;
  let text: string | undefined = task.task;
  while (text !== undefined) {
    const number = taken.length + 1;
    context.record({ type: 'turn', turn: number, user: text });
    const startedAt = performance.now();
    const turn = await take(takeTurn, { number, text, history, leftMs }, context);
    // Only the agent's time counts, so that a slow model that plays the user cannot make it fail.
    const spentMs = performance.now() - startedAt - (turn.result.idleMs ?? 0);
    leftMs = Math.max(1, Math.ceil(leftMs - spentMs));
    taken.push(turn);
    if (turn.result.status !== 'passed') return { ...turn.result, detail: `in turn ${number}, ${turn.result.detail}` };
    // A call that is still being answered belongs to the turn that made it.
    await context.world.idle();
    history = [...history, { role: 'user', content: text }, { role: 'assistant', content: turn.answer }];
    try {
      text = await nextText(task, history, context);
    } catch (error) {
      if (context.signal.aborted)
        return { status: 'broken', detail: 'the run was interrupted', remedy: 'Run it again.' };
      if (!(error instanceof ModelFailure)) throw error;
      const detail = `the user could not be played after turn ${number}: ${error.message}`;
      return { status: 'broken', detail, remedy: error.remedy };
    }
  }
  return { status: 'passed', detail: `it answered ${counted(taken.length, 'turn')}` };
}

async function take(takeTurn: TakeTurn, turn: Turn, context: ActionContext): Promise<TakenTurn> {
  let answer = '';
  let usage: Usage | undefined;
  const record: Recorder = (entry) => {
    if (entry.type === 'answer') answer = entry.answer;
    if (entry.type === 'usage') usage = entry.usage;
    else context.record(entry);
  };
  const result = await takeTurn(turn, { ...context, record });
  return { result, answer, usage };
}

async function nextText(
  { conversation }: AgentTask,
  history: readonly Message[],
  context: ActionContext,
): Promise<string | undefined> {
  const turnsSoFar = history.length / 2;
  if (!conversation || turnsSoFar >= mostTurnsOf(conversation)) return undefined;
  if ('laterTurns' in conversation) return conversation.laterTurns[turnsSoFar - 1];
  return (await import('./played-user.js')).playUser(conversation, history, context);
}

/** A sum that lacks a turn could pass a limit on tokens that the whole would not. */
function totalOf(taken: readonly TakenTurn[]): Usage | undefined {
  const total = noUsage();
  for (const { usage } of taken) {
    if (!usage) return undefined;
    total.inputTokens += usage.inputTokens;
    total.outputTokens += usage.outputTokens;
    total.llmCallCount += usage.llmCallCount;
  }
  return total;
}
