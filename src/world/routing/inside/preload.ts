// Node loads this with `--require`, before the subject's own code.
import childProcess from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { ENDED_REDIRECTION, redirectConnections } from '../redirect.js';
import { LATE_CERTIFICATES_VARIABLE, SETTINGS_VARIABLE, type SubjectSettings } from '../subject-settings.js';

/** MCP clients, among others, start their servers with a bare environment, which would leave those unrouted. */
function handOnToChildren(names: string[]): void {
  const variables = Object.fromEntries(Object.entries(process.env).filter(([name]) => names.includes(name)));

  const prototype = childProcess.ChildProcess.prototype as unknown as { spawn(options: object): unknown };
  const { spawn } = prototype;
  prototype.spawn = function (options: { envPairs?: string[] }): unknown {
    const pairs = options.envPairs ?? [];
    const given = new Set(pairs.map((pair) => pair.split('=', 1)[0]));
    const missing = Object.entries(variables).filter(([name]) => !given.has(name));
    return spawn.call(this, { ...options, envPairs: [...pairs, ...missing.map((pair) => pair.join('='))] });
  };

  const withVariables = (argument?: { env?: object }): unknown =>
    argument?.env ? { ...argument, env: { ...variables, ...argument.env } } : argument;
  for (const name of ['spawnSync', 'execSync', 'execFileSync'] as const) {
    const run = new Proxy(childProcess[name], {
      apply: (original, self, args) => Reflect.apply(original, self, args.map(withVariables)),
    });
    Object.assign(childProcess, { [name]: run });
  }
}

const file = process.env[SETTINGS_VARIABLE];
if (file && !existsSync(file)) {
  // A shell stays routed after its session has ended, and Node must still start in it.
  redirectConnections(ENDED_REDIRECTION);
} else if (file) {
  const certificates = process.env[LATE_CERTIFICATES_VARIABLE];
  if (certificates) process.env.NODE_EXTRA_CA_CERTS = certificates;
  delete process.env[LATE_CERTIFICATES_VARIABLE];

  const settings: SubjectSettings = JSON.parse(readFileSync(file, 'utf8'));
  handOnToChildren(settings.variables);
  redirectConnections(settings);
}
