import type { CloneDefinition } from '../../world/define-clone.js';
import { listTools, type ToolListing } from '../../world/mcp/list-tools.js';

/** OpenAI refuses a request with more tools, or with a longer name for one. */
const MOST_TOOLS = 128;
const LONGEST_NAME = 64;

export const DESCRIBE_TOOLS = 'describe_tools';
export const CALL_TOOL = 'call_tool';
const OWN_TOOLS = [DESCRIBE_TOOLS, CALL_TOOL];

export interface OfferedTool {
  /** What the model calls it: the tool's own name, after its clone's if two clones share it. */
  name: string;
  clone: string;
  listing: ToolListing;
}

export interface ToolOffer {
  /** Declared to the provider with their schemas. */
  direct: OfferedTool[];
  /** Listed in the instructions, and reached through `describe_tools` and `call_tool`. */
  listed: OfferedTool[];
}

/** All tools are declared when they fit. Otherwise those that the vendors' own MCP servers have come first. */
export function offerTools(definitions: readonly CloneDefinition[]): ToolOffer {
  const names = [...OWN_TOOLS, ...definitions.flatMap((definition) => listTools(definition).map(({ name }) => name))];
  const tools = definitions.flatMap((definition) => {
    const declared = definition.operations.filter(({ tool }) => tool && tool !== 'minor');
    const named = new Set(declared.map(({ name }) => name));
    return listTools(definition).map((listing, rank) => {
      const isShared = names.indexOf(listing.name) !== names.lastIndexOf(listing.name);
      const name = isShared ? `${definition.name}_${listing.name}` : listing.name;
      return { name, clone: definition.name, listing, rank, isVendors: named.has(listing.operations[0] ?? '') };
    });
  });
  const declarable = tools.filter(({ name }) => name.length <= LONGEST_NAME);
  if (tools.length <= MOST_TOOLS && declarable.length === tools.length) return { direct: tools, listed: [] };
  const direct = declarable
    .filter(({ isVendors }) => isVendors)
    // Clones take turns, so that a large one leaves room for the rest.
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MOST_TOOLS - OWN_TOOLS.length);
  return { direct, listed: tools.filter((tool) => !direct.includes(tool)) };
}
