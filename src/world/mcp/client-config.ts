import { join } from 'node:path';
import { writeAtomically } from '../../system/files.js';
import { packagePath } from '../../system/package-root.js';

export function mcpUrl(origin: string): string {
  return `${origin}/mcp`;
}

/** Writes `mcpServers` files into `folder` for the clones at `origins`, and gives the variables that name them. */
export function writeMcpConfig(folder: string, origins: Readonly<Record<string, string>>): Record<string, string> {
  const bridge = packagePath('dist', 'mcp-stdio.js');
  const overHttp: Record<string, object> = {};
  const overStdio: Record<string, object> = {};
  for (const [clone, origin] of Object.entries(origins)) {
    const url = mcpUrl(origin);
    overHttp[clone] = { type: 'http', url };
    overStdio[clone] = { type: 'stdio', command: process.execPath, args: [bridge, url] };
  }
  const write = (name: string, mcpServers: object): string => {
    writeAtomically(join(folder, name), `${JSON.stringify({ mcpServers }, null, 2)}\n`);
    return join(folder, name);
  };
  const config = write('mcp-config.json', overHttp);
  return {
    AGENT_MCP_CONFIG: config,
    ARCHAL_MCP_CONFIG: config,
    AGENT_MCP_STDIO_CONFIG: write('mcp-stdio-config.json', overStdio),
    ARCHAL_MCP_SERVERS: JSON.stringify(overHttp),
  };
}
