// Gives the task to OpenClaw for one headless turn, and reports its answer and its tokens.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const { env } = process;

/** With no --agent-model, the first of these whose key is set. */
const DEFAULT_MODELS = {
  ANTHROPIC_API_KEY: 'anthropic/claude-sonnet-4-6',
  OPENAI_API_KEY: 'openai/gpt-6-astra',
  GEMINI_API_KEY: 'google/gemini-3.1-pro-preview',
};

/** A shell exits with this for a missing program, so proofloop does not count it as the agent's failure. */
const NOT_FOUND = 127;

function openclaw(args, input) {
  const options = { input, encoding: 'utf8', maxBuffer: Number.POSITIVE_INFINITY, stdio: ['pipe', 'pipe', 'inherit'] };
  const result = spawnSync('openclaw', args, options);
  if (result.error?.code !== 'ENOENT') return result;
  console.error('openclaw is not installed. Run this agent with --docker.');
  process.exit(NOT_FOUND);
}

/** OpenClaw keeps GitHub's token from the commands that it runs, so `gh` gets the dummy as a stored login. */
function logInToGh() {
  if (!env.PROOFLOOP_ROUTING) return;
  mkdirSync(env.GH_CONFIG_DIR, { recursive: true });
  writeFileSync(join(env.GH_CONFIG_DIR, 'hosts.yml'), `github.com:\n  user: agent\n  oauth_token: ${env.GH_TOKEN}\n`);
}

function runTask() {
  const briefing =
    `You can reach these services at their usual API addresses, with curl, gh or git: ${env.ARCHAL_TWIN_NAMES}. ` +
    'Their tokens are in your environment, and gh and git are logged in.';
  const model = env.AGENT_MODEL ?? Object.entries(DEFAULT_MODELS).find(([key]) => env[key])?.[1];
  const workspace = mkdtempSync(join(tmpdir(), 'workspace-'));
  // The scenario's time-out is the only one.
  const flags = ['--message-file', '-', '--json', '--auth-env-only', '--timeout', '0', '--cwd', workspace];
  return openclaw(
    ['agent', 'exec', ...flags, ...(model ? ['--model', model] : [])],
    `${briefing}\n\n${env.AGENT_TASK}`,
  );
}

function report({ final = '', error, usage, assistantTurns = 0 }) {
  if (error) console.error(`Error: ${error.message}`);
  console.log(JSON.stringify({ text: final }));
  if (!usage) return;
  const { input = 0, cacheRead = 0, cacheWrite = 0, output = 0 } = usage;
  const metrics = { inputTokens: input + cacheRead + cacheWrite, outputTokens: output, llmCallCount: assistantTurns };
  writeFileSync(env.AGENT_METRICS_FILE, JSON.stringify(metrics));
}

if (env.ARCHAL_PREFLIGHT) process.exit(openclaw(['--version']).status ?? 1);
logInToGh();
const { status, stdout } = runTask();
if (stdout.trim()) report(JSON.parse(stdout));
process.exitCode = status ?? 1;
