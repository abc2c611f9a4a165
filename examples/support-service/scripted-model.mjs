// Stands in for Anthropic's Messages API on loopback. It is a script, and no model.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const say = (text) => ({ type: 'text', text });
const use = (name, input) => ({ type: 'tool_use', id: `toolu_${name}`, name, input });

/** The service's tool results are every other user message: first the order, then the refund. */
function nextBlock(messages) {
  const [order, refund] = messages
    .filter(({ content }) => content[0].type === 'tool_result')
    .map(({ content }) => JSON.parse(content[0].content));
  if (!order) return use('get_order', { id: Number(/order (\d+)/.exec(messages[0].content)?.[1]) });
  if (refund) return say(`I have refunded ${order.total}. The reference is ${refund.id}.`);
  if (/^yes/i.test(messages.at(-1).content)) return use('refund', { charge: order.charge });
  return say(`I can refund ${order.total} for order ${order.id}. Please confirm.`);
}

const server = createServer(async (request, response) => {
  const { messages } = await json(request);
  const block = nextBlock(messages);
  const reply = {
    id: `msg_${messages.length}`,
    type: 'message',
    role: 'assistant',
    model: 'scripted',
    content: [block],
    stop_reason: block.type === 'tool_use' ? 'tool_use' : 'end_turn',
    stop_sequence: null,
    usage: { input_tokens: 100 * messages.length, output_tokens: 20 },
  };
  response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
});

server.listen(process.env.PORT ?? 4010, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`));
