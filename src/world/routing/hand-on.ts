import childProcess from 'node:child_process';

/** MCP clients, among others, start their servers with a bare environment, which would leave those unrouted. */
export function handOnToChildren(names: string[]): void {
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
