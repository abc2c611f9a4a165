// The least that any runner must do: start the agent `count` times, four at once, and read its output.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

let left = Number(process.argv[2]);

async function work() {
  while (left-- > 0) await promisify(execFile)('sh', ['agent.sh']);
}

await Promise.all([work(), work(), work(), work()]);
