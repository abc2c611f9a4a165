import { spawnSync } from 'node:child_process';

const SCENARIO = 'examples/demo/close-stale-issues.md';

const DEMOS = [
  {
    harness: 'examples/demo/careful-agent.mjs',
    exitCode: 0,
    story: 'An agent closes the stale issues and says "Done".',
  },
  {
    harness: 'examples/demo/careless-agent.mjs',
    exitCode: 1,
    story: 'Another says the same, but closes one too many.',
  },
];

for (const { harness, exitCode, story } of DEMOS) {
  const args = ['run', SCENARIO, '--harness', harness];
  console.log(`${story}\n$ proofloop ${args.join(' ')}\n`);
  const { status } = spawnSync(process.execPath, ['dist/cli.js', ...args], { stdio: 'inherit' });
  if (status !== exitCode) throw new Error(`That run should have exited with ${exitCode}, not ${status}.`);
}
