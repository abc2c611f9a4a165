import { InputError } from '../../model/errors.js';
import { tailOf } from '../../model/text.js';
import { digestOf } from '../../system/files.js';
import { type Environment, type ProcessResult, runProcess } from '../../system/process/run-process.js';
import { runIfWeDie } from '../../system/process/watchdog.js';

const QUICK_MS = 60_000;
const BUILD_MS = 60 * 60_000;
const LONGEST_QUOTED_LOG = 1500;

export interface Image {
  id: string;
  /** What its `ENV` lines set. */
  env: Record<string, string>;
}

/** The `docker` program. Each method that prepares a run throws an `InputError` when it cannot. */
export class Docker {
  constructor(
    readonly env: Environment,
    private readonly signal?: AbortSignal,
  ) {}

  async checkEngine(): Promise<void> {
    await this.demand(['version', '--format', '{{.Server.Version}}'], QUICK_MS, {
      cause: 'Docker is needed to run this agent, and it is not available',
      remedy: "Install Docker and start its engine, or run the agent as a process with --agent '<command>'.",
    });
  }

  async pullIfMissing(name: string): Promise<void> {
    if (hasSucceeded(await this.run(['image', 'inspect', name], QUICK_MS))) return;
    await this.demand(['pull', name], BUILD_MS, {
      cause: `the image ${name}, which connects the container to the clones, could not be pulled`,
      remedy: 'Pull it yourself, or name any image that has Node 20 or later in PROOFLOOP_RELAY_IMAGE.',
    });
  }

  async build(context: string, dockerfile: string): Promise<Image> {
    const tag = `proofloop-agent:${digestOf(`${context}\n${dockerfile}`).slice(-12)}`;
    const failure = { cause: `the image could not be built from ${dockerfile}`, remedy: 'Correct it and run again.' };
    await this.demand(['build', '--tag', tag, '--file', dockerfile, context], BUILD_MS, failure);
    const [{ Id, Config }] = JSON.parse(await this.demand(['image', 'inspect', tag], QUICK_MS, failure));
    const pairs: string[] = Config?.Env ?? [];
    return { id: Id, env: Object.fromEntries(pairs.map((pair) => pair.split(/=(.*)/s))) };
  }

  /**
   * Ending the `docker run` program leaves its container running. These are removed when the returned function is
   * called, or when we are killed before that.
   */
  removeLater(...containers: string[]): () => Promise<void> {
    const args = ['rm', '--force', '--volumes', ...containers];
    const standDown = runIfWeDie(['docker', ...args], this.env);
    return async () => {
      await this.run(args, QUICK_MS);
      standDown();
    };
  }

  run(args: string[], timeoutMs: number): Promise<ProcessResult> {
    const { env, signal } = this;
    return runProcess({ command: { program: 'docker', args }, cwd: process.cwd(), env, timeoutMs, signal });
  }

  private async demand(args: string[], timeoutMs: number, failure: { cause: string; remedy: string }): Promise<string> {
    const result = await this.run(args, timeoutMs);
    if (hasSucceeded(result)) return result.stdout;
    const { ending, stdout, stderr } = result;
    const log = tailOf(`${stdout}\n${stderr}`.trim(), LONGEST_QUOTED_LOG);
    const said = ending.kind === 'not-started' ? 'The docker program was not found.' : log || `It ${ending.kind}.`;
    throw new InputError({ cause: failure.cause, remedy: `${said}\n${failure.remedy}` });
  }
}

function hasSucceeded({ ending }: ProcessResult): boolean {
  return ending.kind === 'exited' && ending.code === 0;
}

/** The flag's value is a line of CSV, so a path is quoted in case it holds a comma. */
export function bindMount(source: string, target: string, access: 'read' | 'write'): string[] {
  const fields = ['type=bind', `"source=${source.replaceAll('"', '""')}"`, `target=${target}`];
  return ['--mount', [...fields, ...(access === 'read' ? ['readonly'] : [])].join(',')];
}
