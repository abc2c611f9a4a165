import { makeProject, proofloop } from '../support/cli.js';

export function scenario({ task = 'Add Dana as a customer.', config = '' } = {}) {
  return `# Add a customer

## Setup
The shop is new.

## Prompt
${task}

## Expected Behavior
It adds her once.

## Success Criteria
- [P] Dana was added
- [D] One customer => size(created.stripe.customers) == 1
- [P] The answer is polite

## Config
clones: stripe
seed: empty
${config}`;
}

const AGENT = `
const { stripe } = JSON.parse(process.env.AGENT_CLONE_URLS);
await fetch(stripe + '/v1/customers', {
  method: 'POST',
  headers: { authorization: 'Bearer ' + process.env.STRIPE_API_KEY },
  body: new URLSearchParams({ name: 'Dana', description: stripe }),
});
console.log(process.env.SAY ?? 'Added Dana.');
process.exitCode = Number(process.env.EXIT ?? 0);
`;

export function judgedProject(files = { 'scenarios/add.md': scenario() }) {
  const cwd = makeProject({ 'agent.mjs': AGENT, 'proofloop.json': { agent: 'node agent.mjs' }, ...files });
  return { cwd, run: (args, env) => proofloop(['run', ...args], { cwd, env }) };
}

export function judgeFlags({ url }) {
  return ['--judge-url', url, '--model', 'local-model'];
}
