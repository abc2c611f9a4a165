// The small process behind `launchProcess`. A request with no `spec` interrupts the process with that id.
import type { LauncherReply, LauncherRequest } from './launcher.js';
import { runProcess } from './run-process.js';

const running = new Map<number, AbortController>();

function reply(message: LauncherReply): void {
  process.send?.(message);
}

process.on('message', async ({ id, spec }: LauncherRequest) => {
  if (!spec) {
    running.get(id)?.abort();
    return;
  }
  const interrupt = new AbortController();
  running.set(id, interrupt);
  const result = await runProcess({ ...spec, signal: interrupt.signal });
  running.delete(id);
  reply({ id, result });
});

// Our watchdog then ends whatever still runs.
process.on('disconnect', () => process.exit());

reply('ready');
