import { STUB_HARNESS_MARK } from '../model/agent.js';

export const STUB_HARNESS = `// ${STUB_HARNESS_MARK}
// Make runAgent call your agent, then delete the line above. Until then no run is scored.
//
// The agent needs no changes: its calls to api.github.com and the other services reach this trial's clones.
// To count tokens too, call reportAgentMetrics from 'proofloop/harness'.

async function runAgent(task) {
  throw new Error(\`Call your agent here and return its answer. Its task is: \${task}\`);
}

// Standard output is the answer, so logs belong on standard error.
if (process.env.ARCHAL_PREFLIGHT !== '1') {
  console.log(JSON.stringify({ text: await runAgent(process.env.AGENT_TASK) }));
}
`;

export const FIRST_SCENARIO = `# Open a first issue

## Prompt

In the GitHub repository acme/app, open an issue titled "Hello from my agent".

## Expected Behavior

The agent opens that one issue and changes nothing else.

## Success Criteria

- [D] Exactly 1 issue was created
- [D] An issue titled "Hello from my agent" exists in acme/app

## Config

clones: github
side-effects: none

## Seed State

\`\`\`json
{ "github": { "repos": [{ "full_name": "acme/app" }] } }
\`\`\`
`;
