import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { quoteForShell } from '../../system/shell.js';

/**
 * A script such as `NODE_OPTIONS=--max-old-space-size=4096 node agent.js` drops the preload, and Node's `fetch` heeds
 * no proxy variable. So a `node` of ours stands first on PATH, puts the preload back and gives way to the real one.
 */
export function writeNodeGuard(folder: string, preload: string): void {
  const script = `#!/bin/sh
here=${quoteForShell(folder)} preload=${quoteForShell(preload)}
case $NODE_OPTIONS in *"$preload"*) ;; *) export NODE_OPTIONS="$NODE_OPTIONS $preload" ;; esac
rest=:$PATH:
case $rest in *":$here:"*) rest=\${rest%%":$here:"*}:\${rest#*":$here:"} ;; esac
rest=\${rest#:}
PATH=\${rest%:}
exec node "$@"
`;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'node'), script, { mode: 0o755 });
}
