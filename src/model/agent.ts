import type { Conversation } from './conversation.js';
import type { ServiceSpec } from './service.js';

/** How a process is started: a line for the system's shell, or a program with no shell. */
export type Command = { shell: string } | { program: string; args: string[] };

/** An agent that runs as a local process. */
export interface ProcessAgent {
  command: Command;
  cwd: string;
  /** Values may hold `${NAME}`. That is expanded only at launch, so a plan never holds a secret. */
  env: Record<string, string>;
  /** The process is an HTTP service, which is sent each turn. */
  service?: ServiceSpec;
}

/** An agent that is built into an image and runs as a container. */
export interface PackagedAgent {
  /** The folder that the image is built from. */
  context: string;
  dockerfile: string;
  /** Run in the image's working folder. Without it, the image's own command is run. */
  command?: Command;
  /** Values may hold `${NAME}`, as a process's may. */
  env: Record<string, string>;
  /** It is known to call a model, so that without a key it could only fail. */
  needsModelKey?: boolean;
}

/** What every kind of agent is asked to do. */
export interface AgentTask {
  task: string;
  conversation?: Conversation;
  model?: string;
  /** For all turns together. */
  timeoutMs: number;
  /** Only prove that the agent starts. */
  preflight?: boolean;
}

/** Parameters of the `agent.run` action. */
export interface AgentRunParams extends AgentTask {
  agent: ProcessAgent;
}

/** Parameters of the `agent.service` action. */
export interface ServiceRunParams extends AgentTask {
  agent: Required<ProcessAgent>;
}

/** Parameters of the `agent.model` action. */
export interface ModelAgentParams extends AgentTask {
  model: string;
}

/** Parameters of the `agent.container` action. */
export interface ContainerRunParams extends AgentTask {
  agent: PackagedAgent;
}

/** A harness written by `init` holds this line until its owner removes it, and is not scored while it does. */
export const STUB_HARNESS_MARK = 'proofloop: unedited stub';
