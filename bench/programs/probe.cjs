// Preloaded into each measured process, ours and the peers' alike, to report what it used.
const { existsSync, readFileSync, writeFileSync } = require('node:fs');
const { isMainThread } = require('node:worker_threads');

/** The peak KiB of the helpers that a process has when it exits, less the pages of Node itself, which they share. */
function peakOfChildren() {
  const listing = `/proc/self/task/${process.pid}/children`;
  const pids = existsSync(listing) ? (readFileSync(listing, 'utf8').match(/\d+/g) ?? []) : [];
  const kib = (pid, field) =>
    Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`))?.[1] ?? 0);
  return pids.reduce((sum, pid) => sum + kib(pid, 'VmHWM') - kib(pid, 'RssFile'), 0);
}

if (isMainThread) {
  process.on('message', () => process.send({ cpu: process.cpuUsage() }));
  process.on('exit', () => {
    const file = process.env.PEAK_MEMORY_FILE;
    if (file) writeFileSync(file, String(process.resourceUsage().maxRSS + peakOfChildren()));
  });
}
