// Preloaded into each measured process, ours and the peers' alike, to report what it used.
const { writeFileSync } = require('node:fs');
const { isMainThread } = require('node:worker_threads');

if (isMainThread) {
  process.on('message', () => process.send({ cpu: process.cpuUsage() }));
  process.on('exit', () => {
    if (process.env.PEAK_MEMORY_FILE)
      writeFileSync(process.env.PEAK_MEMORY_FILE, String(process.resourceUsage().maxRSS));
  });
}
