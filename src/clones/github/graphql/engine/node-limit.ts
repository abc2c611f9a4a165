import { type DocumentNode, type FieldNode, Kind, type SelectionSetNode, valueFromASTUntyped } from 'graphql';
import type { Fields } from '../../../../model/json.js';

export const MOST_NODES = 500_000;
const LARGEST_PAGE = 100;

/** How many nodes a query could return if every page were full, which is what GitHub limits. */
export function possibleNodes(document: DocumentNode, root: SelectionSetNode, variables: Fields): number {
  const fragments = new Map<string, SelectionSetNode>();
  for (const definition of document.definitions) {
    if (definition.kind === Kind.FRAGMENT_DEFINITION) fragments.set(definition.name.value, definition.selectionSet);
  }
  const counted = new Map<SelectionSetNode, number>();
  const countIn = (set: SelectionSetNode | undefined): number => {
    if (!set) return 0;
    const known = counted.get(set);
    if (known !== undefined) return known;
    let total = 0;
    for (const selection of set.selections) {
      const isSpread = selection.kind === Kind.FRAGMENT_SPREAD;
      const below = countIn(isSpread ? fragments.get(selection.name.value) : selection.selectionSet);
      const size = selection.kind === Kind.FIELD ? pageSizeOf(selection, variables) : undefined;
      total += size === undefined ? below : size * (1 + below);
    }
    counted.set(set, total);
    return total;
  };
  return countIn(root);
}

function pageSizeOf(field: FieldNode, variables: Fields): number | undefined {
  const size = field.arguments
    ?.filter(({ name }) => name.value === 'first' || name.value === 'last')
    .map(({ value }) => valueFromASTUntyped(value, variables))
    .find((value) => typeof value === 'number');
  // A page that is too large has an error of its own.
  return size === undefined ? undefined : Math.min(size, LARGEST_PAGE);
}
