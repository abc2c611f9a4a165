import childProcess from 'node:child_process';

/**
 * MCP clients, among others, start their servers with a bare environment, which would leave those unrouted. So would
 * a child's own NODE_OPTIONS, unless `preload` is added to it.
 */
export function handOnToChildren(names: string[], preload = ''): void {
  const variables = Object.fromEntries(Object.entries(process.env).filter(([name]) => names.includes(name)));
  const withPreload = (options: string): string => (options.includes(preload) ? options : `${options} ${preload}`);

  const prototype = childProcess.ChildProcess.prototype as unknown as { spawn(options: object): unknown };
  const { spawn } = prototype;
  prototype.spawn = function (options: { envPairs?: string[] }): unknown {
    const pairs = (options.envPairs ?? []).map((pair) => (pair.startsWith('NODE_OPTIONS=') ? withPreload(pair) : pair));
    const given = new Set(pairs.map((pair) => pair.split('=', 1)[0]));
    const missing = Object.entries(variables).filter(([name]) => !given.has(name));
    return spawn.call(this, { ...options, envPairs: [...pairs, ...missing.map((pair) => pair.join('='))] });
  };

  const withVariables = (argument?: { env?: object }): unknown => {
    if (!argument?.env) return argument;
    const env = { ...variables, ...argument.env };
    return { ...argument, env: { ...env, NODE_OPTIONS: withPreload(env.NODE_OPTIONS ?? '') } };
  };
  for (const name of ['spawnSync', 'execSync', 'execFileSync'] as const) {
    const run = new Proxy(childProcess[name], {
      apply: (original, self, args) => Reflect.apply(original, self, args.map(withVariables)),
    });
    Object.assign(childProcess, { [name]: run });
  }
}
