import { makeProject, proofloop } from '../support/cli.js';
import { evidenceIn } from '../support/scenarios.js';

export const BILLING = `version: 1
name: billing
hosts: [billing.corp.test, billing]
credentials: [BILLING_TOKEN]
baseUrlVariables: [BILLING_URL]
routes:
  - route: GET /customers/{id}
    name: get_customer
    responses:
      - when: { path: { id: 42 } }
        body: { id: 42, plan: pro }
      - when: { path: { id: 7 } }
        status: 404
        body: { error: No such customer }
  - route: POST /refunds
    name: create_refund
    parameters: { amount: number, reason: string, urgent: boolean }
    status: 201
    headers: { Location: "/refunds/re_{{count}}" }
    body: { id: "re_{{count}}", amount: "{{body.amount}}" }
  - route: DELETE /customers/{id}
    status: 204
  - route: POST /search
    read: true
    body: []
  - route: GET /jobs/1
    sequence:
      - body: queued
      - body: done
`;

export function scenario(criteria, config = '') {
  const bullets = criteria.map((criterion) => `- [D] ${criterion}`).join('\n');
  return `# Help\n\n## Prompt\nHelp the caller.\n\n## Success Criteria\n${bullets}\n\n## Config\n${config}\n`;
}

export function billingProject(criteria, { config, files } = {}) {
  return makeProject({
    'proofloop.json': { stubs: ['stubs/billing.yaml'] },
    'stubs/billing.yaml': BILLING,
    'scenarios/help.md': scenario(criteria, config),
    ...files,
  });
}

export const get = (path) => `curl -s "$BILLING_URL${path}"`;
export const post = (path, body) =>
  `curl -s -H content-type:application/json -d '${JSON.stringify(body)}' "$BILLING_URL${path}"`;

/** Runs the project's scenario with shell commands as its agent. */
export async function run(cwd, commands, flags = [], launch = proofloop) {
  const result = await launch(['run', '--json', '--agent', commands.join('; '), ...flags], { cwd });
  if (result.code === 2) throw new Error(result.stderr);
  const [{ checks, runDir }] = result.json.runs;
  const evidence = evidenceIn(runDir);
  return {
    code: result.code,
    statuses: checks.map(({ status }) => status),
    checks,
    calls: evidence.flatMap((entry) => entry.call ?? []),
    connections: evidence.flatMap((entry) => entry.connection ?? []),
    answers: evidence.flatMap((entry) => entry.answer ?? []),
  };
}
