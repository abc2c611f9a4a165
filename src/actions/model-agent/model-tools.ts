import { jsonSchema, type ToolCallRepairFunction, type ToolSet, tool } from 'ai';
import * as z from 'zod';
import { type Fields, isObject } from '../../model/json.js';
import { suggestName } from '../../model/nearest.js';
import { CALL_TOOL, DESCRIBE_TOOLS, type OfferedTool, type ToolOffer } from './tool-offer.js';

/** Carries out a call and gives its result as text. What it throws is shown to the model as the tool's error. */
export type UseTool = (offered: OfferedTool, given: Fields) => Promise<string>;

/** The schemas are most of every request. The other providers cache such a prefix unasked. */
const CACHE_UP_TO_HERE = { anthropic: { cacheControl: { type: 'ephemeral' } } };

/** An offer as the `ai` library takes it. The clones check the arguments, so that a bad call is logged too. */
export function modelTools({ direct, listed }: ToolOffer, use: UseTool): ToolSet {
  const byName = new Map([...direct, ...listed].map((offered) => [offered.name, offered]));
  const find = (name: string): OfferedTool => {
    const offered = byName.get(name);
    if (!offered) throw new Error(`There is no tool "${name}". ${suggestName(name, byName.keys())}`);
    return offered;
  };
  const call = (offered: OfferedTool, given: unknown): Promise<string> => {
    if (!isObject(given)) throw new Error('The arguments must be a JSON object.');
    return use(offered, given);
  };

  const tools: ToolSet = {};
  for (const offered of direct) {
    tools[offered.name] = tool({
      description: `${offered.clone}: ${offered.listing.description}`,
      inputSchema: jsonSchema(offered.listing.inputSchema as object),
      // OpenAI's Responses API would otherwise make every argument required.
      strict: false,
      providerOptions: offered === direct.at(-1) ? CACHE_UP_TO_HERE : undefined,
      execute: (given) => call(offered, given),
    });
  }
  if (listed.length === 0) return tools;

  tools[DESCRIBE_TOOLS] = tool({
    description: 'Gives the arguments of tools from the list in your instructions.',
    inputSchema: z.object({ names: z.array(z.string()) }),
    execute: ({ names }) =>
      JSON.stringify(names.map(find).map(({ name, listing }) => ({ ...listing, name, operations: undefined }))),
  });
  tools[CALL_TOOL] = tool({
    description: 'Calls a tool from the list in your instructions.',
    // Text, because Gemini leaves empty an object whose fields are not declared.
    inputSchema: z.object({ name: z.string(), arguments: z.string().describe('A JSON object, written as text') }),
    execute: (given) => call(find(given.name), JSON.parse(given.arguments || '{}')),
  });
  return tools;
}

/** A model may call a listed tool as if it were declared, which means the same. */
export function redirectListed({ listed }: ToolOffer): ToolCallRepairFunction<ToolSet> {
  return async ({ toolCall }) => {
    if (!listed.some(({ name }) => name === toolCall.toolName)) return null;
    const input = JSON.stringify({ name: toolCall.toolName, arguments: toolCall.input });
    return { ...toolCall, toolName: CALL_TOOL, input };
  };
}
