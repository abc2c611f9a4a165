/**
 * `node mcp-stdio.js <url>` serves a clone's MCP endpoint over standard input and output.
 * Clients start it anew in every trial, so it only relays lines and loads no library.
 */
import { once } from 'node:events';
import { type IncomingMessage, type OutgoingHttpHeaders, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { messageOf } from '../../model/errors.js';

interface Message {
  id?: string | number | null;
  method?: string;
  params?: { name?: string; _meta?: Record<string, string> };
}

const PARSE_ERROR = -32700;
const CONNECTION_CLOSED = -32000;

async function relay(url: string, line: string): Promise<void> {
  let message: Message;
  try {
    message = JSON.parse(line) ?? {};
  } catch (error) {
    return sendError(null, PARSE_ERROR, messageOf(error));
  }
  try {
    const outgoing = request(url, { method: 'POST', headers: headersFor(message) }).end(line);
    // A subscription never ends by itself, and must not keep us alive once the client has gone.
    if (message.method === 'subscriptions/listen') outgoing.on('socket', (socket) => socket.unref());
    const [response] = await once(outgoing, 'response');
    // From here on, the response reports a broken connection too.
    outgoing.on('error', () => {});
    await forward(response);
  } catch (error) {
    if (message.id !== undefined) sendError(message.id, CONNECTION_CLOSED, `No answer came: ${messageOf(error)}`);
  }
}

/** Since revision 2026-07-28, a request over HTTP repeats its version, method and tool in headers. */
function headersFor({ method, params }: Message): OutgoingHttpHeaders {
  const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
  const version = params?._meta?.['io.modelcontextprotocol/protocolVersion'];
  if (!version) return headers;
  const name = params?.name && { 'mcp-name': `=?base64?${Buffer.from(params.name).toString('base64')}?=` };
  return { ...headers, 'mcp-protocol-version': version, 'mcp-method': method, ...name };
}

async function forward(response: IncomingMessage): Promise<void> {
  if (!response.headers['content-type']?.startsWith('text/event-stream')) {
    const body = await text(response);
    if (body) console.log(body);
    return;
  }
  for await (const line of linesOf(response)) {
    if (line.startsWith('data: ')) console.log(line.slice('data: '.length));
  }
}

function sendError(id: Message['id'], code: number, message: string): void {
  console.log(JSON.stringify({ jsonrpc: '2.0', id, error: { code, message } }));
}

/** Unlike `readline`, this does not break a line at U+2028, which JSON leaves unescaped. */
async function* linesOf(stream: NodeJS.ReadableStream): AsyncGenerator<string> {
  let unfinished = '';
  for await (const chunk of stream.setEncoding('utf8')) {
    const lines = String(chunk).split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    yield* lines;
  }
  yield unfinished;
}

const [url] = process.argv.slice(2);
if (url === undefined) {
  console.error('Give the MCP URL of a clone, such as the value of ARCHAL_GITHUB_MCP_URL.');
  process.exit(2);
}
for await (const line of linesOf(process.stdin)) {
  if (line.trim() !== '') void relay(url, line);
}
