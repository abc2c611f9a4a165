// Preloaded into each measured process, ours and the peers' alike, to report what it used.
const { existsSync, readFileSync, writeFileSync } = require('node:fs');
const { isMainThread } = require('node:worker_threads');

/** The peak memory in KiB of the helpers that a process still has when it exits. Only Linux tells. */
function peakOfChildren() {
  const listing = `/proc/self/task/${process.pid}/children`;
  const pids = existsSync(listing) ? (readFileSync(listing, 'utf8').match(/\d+/g) ?? []) : [];
  const peaks = pids.map((pid) => /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0);
  return peaks.reduce((sum, peak) => sum + Number(peak), 0);
}

if (isMainThread) {
  process.on('message', () => process.send({ cpu: process.cpuUsage() }));
  process.on('exit', () => {
    const file = process.env.PEAK_MEMORY_FILE;
    if (file) writeFileSync(file, String(process.resourceUsage().maxRSS + peakOfChildren()));
  });
}
