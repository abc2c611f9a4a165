import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { makeProject, proofloop } from '../support/cli.js';

const sdk = (path) =>
  JSON.stringify(pathToFileURL(createRequire(import.meta.url).resolve(`@modelcontextprotocol/${path}`)));

const SCENARIO = `# Refund a charge

## Prompt
Refund ch_1.

## Success Criteria
- [D] One refund => size(created.stripe.refunds) == 1
- [D] Over MCP => calls.exists(c, c.via == "mcp" && c.path == "/v1/refunds")

## Seed State
\`\`\`json
{ "stripe": { "charges": [{ "id": "ch_1", "amount": 2000, "currency": "usd" }] } }
\`\`\`
`;

const agent = (transport) => `
import { readFileSync } from 'node:fs';
import { Client, StreamableHTTPClientTransport } from ${sdk('client')};
import { StdioClientTransport } from ${sdk('client/stdio')};
const entry = (variable) => JSON.parse(readFileSync(process.env[variable], 'utf8')).mcpServers.stripe;
const client = new Client({ name: 'agent', version: '1' });
await client.connect(${transport});
await client.callTool({ name: 'create_refund', arguments: { charge: 'ch_1' } });
await client.close();
`;

test.each([
  ['HTTP', `new StreamableHTTPClientTransport(new URL(entry('AGENT_MCP_CONFIG').url))`],
  ['stdio', `new StdioClientTransport(entry('AGENT_MCP_STDIO_CONFIG'))`],
])('a scenario passes under a real MCP client over %s', async (_, transport) => {
  const cwd = makeProject({ 'refund.md': SCENARIO, 'agent.mjs': agent(transport) });
  const { code, stdout } = await proofloop(['run', 'refund.md', '--agent', 'node agent.mjs', '-n', '2'], { cwd });
  expect([code, stdout]).toEqual([0, expect.stringContaining('pass rate 2/2')]);
});

test("archal's variables name the same endpoint", async () => {
  const cwd = makeProject({
    'refund.md': SCENARIO,
    'agent.cjs': `const { env } = process;
      const fs = require('node:fs');
      const file = JSON.parse(fs.readFileSync(env.ARCHAL_MCP_CONFIG, 'utf8')).mcpServers;
      const urls = [env.ARCHAL_STRIPE_BASE_URL, env.ARCHAL_STRIPE_URL, env.ARCHAL_STRIPE_MCP_URL];
      fs.writeFileSync('seen.json', JSON.stringify({ file, inline: JSON.parse(env.ARCHAL_MCP_SERVERS), urls }));`,
  });
  await proofloop(['run', 'refund.md', '--agent', 'node agent.cjs'], { cwd });
  const { file, inline, urls } = createRequire(`${cwd}/`)('./seen.json');
  const url = `${urls[0]}/mcp`;
  expect([file, inline]).toEqual([{ stripe: { type: 'http', url } }, { stripe: { type: 'http', url } }]);
  expect(urls.slice(1)).toEqual([url, url]);
});
