import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { SubjectSpace } from '../actions/define-action.js';
import type { NetworkSpec } from '../model/plan.js';
import { type Environment, type ProcessResult, type ProcessSpec, runProcess } from '../system/process/run-process.js';
import { expandVariables } from '../system/variables.js';
import type { ServiceIdentity } from '../world/define-clone.js';
import { writeMcpConfig } from '../world/mcp/client-config.js';
import { needsRouting, type Routing, startRouting } from '../world/routing/routing.js';
import type { World } from '../world/world.js';
import { WorldHost } from '../world/world-host.js';
import { cloneVariables, dummyCredentials } from './subject-environment.js';

export interface StageSetting {
  clones: readonly string[];
  /** Every known service, with or without a clone here. */
  services: readonly ServiceIdentity[];
  network: NetworkSpec;
  /** proofloop's own environment. */
  environment: Environment;
}

/** The ports, files and environment that a subject runs in. They are slow to set up, so trials take turns on one. */
export class Stage implements SubjectSpace {
  readonly folder = mkdtempSync(join(tmpdir(), 'proofloop-'));
  /** Ours have the last word, so that an agent's config cannot bring a real credential back. */
  readonly overrides: Environment;
  private readonly environments = new WeakMap<object, Environment>();
  routing: Routing | undefined;

  static async open(setting: StageSetting): Promise<Stage> {
    const { clones, services, network, environment: parentEnv } = setting;
    const host = await WorldHost.start(clones);
    let stage: Stage | undefined;
    try {
      stage = new Stage(setting, host);
      const { folder } = stage;
      if (needsRouting(network)) stage.routing = await startRouting({ host, services, network, parentEnv, folder });
      return stage;
    } catch (error) {
      (stage ?? host).close();
      throw error;
    }
  }

  private constructor(
    readonly setting: StageSetting,
    readonly host: WorldHost,
  ) {
    const restConfig = join(this.folder, 'rest-config.json');
    writeFileSync(restConfig, JSON.stringify({ restEndpoints: host.origins }));
    this.overrides = {
      ...dummyCredentials(setting.services),
      ...cloneVariables(host.origins),
      ...writeMcpConfig(this.folder, host.origins),
      ARCHAL_REST_CONFIG: restConfig,
    };
  }

  environmentFor(own: Readonly<Record<string, string>>): Environment {
    let environment = this.environments.get(own);
    if (!environment) {
      const base = { ...this.setting.environment, ...this.overrides };
      const expanded = Object.entries(own).map(([name, value]) => [name, expandVariables(value, base)]);
      environment = { ...base, ...Object.fromEntries(expanded), ...this.overrides } as Environment;
      Object.assign(environment, this.routing?.variables(environment));
      this.environments.set(own, environment);
    }
    return environment;
  }

  /** What must change in an environment that is someone else's to keep, such as a shell's. */
  changesTo(environment: Environment): Environment {
    return { ...this.overrides, ...this.routing?.variables(environment) };
  }

  async run(spec: ProcessSpec): Promise<ProcessResult> {
    const result = await runProcess(this.routing?.wrap(spec) ?? spec);
    if (this.routing?.trouble) throw new Error(`the sandbox stopped working: ${this.routing.trouble}`);
    return result;
  }

  attach(world: World): void {
    this.host.attach(world);
  }

  async detach(): Promise<void> {
    this.host.detach();
    await this.routing?.detach();
  }

  close(): void {
    this.host.close();
    this.routing?.close();
    rmSync(this.folder, { recursive: true, force: true });
  }
}
