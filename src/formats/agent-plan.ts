import { compileCriterion } from '../checks/compile.js';
import type { AgentTask } from '../model/agent.js';
import type { Check } from '../model/check.js';
import { InputError, type Location } from '../model/errors.js';
import type { NetworkSpec, Plan } from '../model/plan.js';
import type { CloneDefinition } from '../world/define-clone.js';
import type { Data } from './data.js';
import type { AnyHarness } from './harness.js';
import { type Located, Problems } from './problems.js';
import type { ReadingContext } from './reader.js';
import { samplingOf } from './sampling.js';
import { type Settings, settle } from './settings.js';
import { describeWorld } from './world-spec.js';

const DEFAULT_TIMEOUT_MS = 180_000;
/** Linux allows an environment variable 128 KiB, and its name counts. */
const LARGEST_TASK_KIB = 127;

/** A task for an agent, from a Markdown file or from `--task`. */
export interface AgentScenario extends Pick<Plan, 'name' | 'id' | 'source'> {
  at: Location;
  prompt: string;
  setup?: string;
  expectedBehavior?: string;
  /** Each with its tag, if it has one: `[D] Exactly 1 issue was created`. */
  criteria: Located<string>[];
  settings: Settings;
  seedState: Data[];
}

/** Throws one `InputError` with all that stands in the way. */
export async function planAgentScenario(scenario: AgentScenario, context: ReadingContext): Promise<Plan> {
  const { project, request, flags, harness } = context;
  const { at, prompt, setup, expectedBehavior, seedState } = scenario;
  const problems = new Problems();
  const layers = { config: project.config.defaults, scenario: scenario.settings, flags };
  const settings = settle(layers);
  const prose = [setup, prompt, expectedBehavior].join('\n');
  const world = await describeWorld(project.registry, { layers, seedState, prose, at, cwd: request.cwd }, problems);
  if (!world) throw new InputError(problems.all);
  const needsSeed = setup !== undefined && !world.isSeeded && world.definitions.length > 0;
  const params = paramsOf(taskOf(scenario, harness, problems), settings, context);
  const action = actionOf(context);
  const plan: Plan = {
    name: scenario.name,
    id: scenario.id,
    source: scenario.source,
    tags: settings.tags?.value ?? [],
    ...samplingOf(layers, problems),
    world: world.spec,
    network: networkOf(settings, action === 'agent.container', problems),
    modelCalls: modelCallsOf(settings),
    proof: { entry: 'agent', nodes: { agent: { action, intent: 'The agent finishes its task', params } } },
    checks: await checksOf(scenario, settings, world.definitions, problems),
    judge: {
      model: settings.evaluatorModel?.value,
      url: settings.judgeUrl?.value,
      task: params.task,
      setup,
      expectedBehavior,
    },
    doubtOnFailure: needsSeed ? unseededDoubt(at) : undefined,
  };
  problems.throwIfAny();
  // This drops the keys that have no value, so the plan is the same here as on any machine that it is sent to.
  return JSON.parse(JSON.stringify(request.preflightOnly ? asPreflight(plan) : plan));
}

/** It has a name and a folder of its own, so that its pass is never taken for the scenario's. */
function asPreflight(plan: Plan): Plan {
  const starts = { ...compileCriterion('[D] The run exits successfully', []), name: 'The agent starts' };
  return {
    ...plan,
    name: `Preflight: ${plan.name}`,
    id: `${plan.id}-preflight`,
    trials: 1,
    passRate: undefined,
    // It makes no model call, and must not put an empty tape in the place of a good one.
    modelCalls: undefined,
    checks: [starts],
    doubtOnFailure: undefined,
  };
}

function actionOf({ harness, request }: ReadingContext): string {
  if (harness) return 'dockerfile' in harness.agent.value ? 'agent.container' : 'agent.run';
  return request.agentModel === undefined ? 'agent.run' : 'agent.model';
}

function taskOf({ prompt, at }: AgentScenario, harness: AnyHarness | undefined, problems: Problems): string {
  const task = [...(harness?.preamble ?? []), prompt].filter(Boolean).join('\n\n');
  const kib = Math.ceil(Buffer.byteLength(task) / 1024);
  if (kib > LARGEST_TASK_KIB) {
    problems.add({
      ...at,
      cause: `the task is ${kib} KiB, and the environment variable that carries it holds ${LARGEST_TASK_KIB} KiB`,
      remedy: 'Put the long part in a file or in Seed State, and tell the agent where it is.',
    });
  }
  return task;
}

function paramsOf(
  task: string,
  settings: Settings,
  { harness, request }: ReadingContext,
): AgentTask & { agent?: object } {
  return {
    task,
    model: settings.agentModel?.value ?? harness?.defaultModel,
    timeoutMs: settings.timeout?.value ?? DEFAULT_TIMEOUT_MS,
    preflight: request.preflightOnly || undefined,
    agent: harness?.agent.value,
  };
}

function modelCallsOf({ modelCalls, modelHosts }: Settings): Plan['modelCalls'] {
  return (modelCalls ?? modelHosts) && { mode: modelCalls?.value ?? 'live', hosts: modelHosts?.value ?? [] };
}

function networkOf(
  { proxy, egress, sandbox, modelCalls }: Settings,
  isContainer: boolean,
  problems: Problems,
): NetworkSpec {
  const routed = proxy?.value ?? true;
  if (!routed && egress && egress.value !== 'all') {
    const cause = 'egress cannot be limited while the proxy is off';
    problems.add({ ...egress.at, cause, remedy: 'Leave the proxy on, or pass --egress all.' });
  }
  // A container always has a network of its own, on any system, so it needs no namespace of ours.
  const isSandboxed = !isContainer && (sandbox?.value ?? false);
  if (proxy?.value === false && (isContainer || isSandboxed)) {
    const cause = `the proxy cannot be off in ${isContainer ? 'a container' : 'the sandbox'}, as it is the only way out`;
    problems.add({ ...proxy.at, cause, remedy: 'Leave the proxy on.' });
  }
  const usualEgress = routed && modelCalls?.value === 'replay' ? [] : 'all';
  return { routed, egress: egress?.value ?? usualEgress, sandbox: isSandboxed };
}

async function checksOf(
  { criteria }: AgentScenario,
  { sideEffects }: Settings,
  clones: CloneDefinition[],
  problems: Problems,
): Promise<Check[]> {
  const checks: Check[] = [];
  for (const { value, at } of criteria) await problems.attempt(at, () => checks.push(compileCriterion(value, clones)));
  if (sideEffects?.value === 'none') checks.push({ kind: 'side-effects', name: 'There are no side effects' });
  return checks;
}

function unseededDoubt({ file }: Location): Plan['doubtOnFailure'] {
  return {
    cause: 'Setup describes a world, but no seed is named, so the clones started empty',
    remedy: `Run \`proofloop seed draft ${file}\` to turn Setup into Seed State, or add \`seed: empty\` to Config.`,
  };
}
