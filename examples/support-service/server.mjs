// A support service as it would run in production. It knows nothing of proofloop.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import Anthropic from '@anthropic-ai/sdk';

const SYSTEM = 'You work in support. Look the order up, and ask the customer to confirm before you refund it.';

const TOOLS = [
  {
    name: 'get_order',
    description: 'Look up an order.',
    input_schema: { type: 'object', properties: { id: { type: 'integer' } }, required: ['id'] },
  },
  {
    name: 'refund',
    description: 'Refund a charge in full.',
    input_schema: { type: 'object', properties: { charge: { type: 'string' } }, required: ['charge'] },
  },
];

const requests = {
  get_order: ({ id }) => fetch(`http://orders.internal/orders/${encodeURIComponent(id)}`),
  refund: ({ charge }) =>
    fetch('https://api.stripe.com/v1/refunds', {
      method: 'POST',
      headers: { authorization: `Bearer ${process.env.STRIPE_API_KEY}` },
      body: new URLSearchParams({ charge }),
    }),
};

const anthropic = new Anthropic();
const sessions = new Map();

async function useTool({ id, name, input }) {
  const response = await requests[name](input);
  return { type: 'tool_result', tool_use_id: id, content: await response.text(), is_error: !response.ok };
}

async function replyTo(messages) {
  for (;;) {
    const asked = { model: 'claude-haiku-4-5', max_tokens: 500, system: SYSTEM, tools: TOOLS, messages };
    const { content } = await anthropic.messages.create(asked);
    messages.push({ role: 'assistant', content });
    const uses = content.filter(({ type }) => type === 'tool_use');
    if (uses.length === 0) return content.map(({ text }) => text).join('');
    messages.push({ role: 'user', content: await Promise.all(uses.map(useTool)) });
  }
}

createServer(async (request, response) => {
  try {
    const { message, session_id: session } = await json(request);
    const messages = [...(sessions.get(session) ?? []), { role: 'user', content: message }];
    const reply = await replyTo(messages);
    sessions.set(session, messages);
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ reply }));
  } catch (error) {
    response.writeHead(500).end(error.message);
  }
}).listen(process.env.PORT, '127.0.0.1');
