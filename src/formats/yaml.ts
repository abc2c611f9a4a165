import { type Document, isMap, isNode, isScalar, isSeq, parseDocument } from 'yaml';
import { messageOf } from '../model/errors.js';
import { type Data, type DataPath, type Origin, positionAt } from './data.js';
import { refuse } from './problems.js';

export function parseYaml(text: string, origin: Origin): Data {
  const { file, isForeign } = origin;
  const document = parseDocument(text, { prettyErrors: false, merge: true, logLevel: 'error', uniqueKeys: !isForeign });
  const [trouble] = [...document.errors, ...(isForeign ? [] : document.warnings)];
  if (trouble) {
    const { line, column } = positionAt(text, trouble.pos[0], origin);
    const remedy = 'Correct it there. A value that holds ": " or starts with a sign needs quotes.';
    refuse(`this is not valid YAML: ${trouble.message}`, remedy, { file, line, place: `column ${column}` });
  }
  return {
    value: plainValueOf(document, origin),
    file,
    lineOf: (path) => positionAt(text, offsetOf(document.contents, path) ?? 0, origin).line,
  };
}

/** YAML can say things that a plan cannot hold, such as a list that contains itself. */
function plainValueOf(document: Document, { file, firstLine, isForeign }: Origin): unknown {
  try {
    return JSON.parse(JSON.stringify(document.toJS(), isForeign ? undefined : keepExactNumbers));
  } catch (error) {
    const reason = messageOf(error).split('\n')[0];
    const remedy = 'Use only texts, numbers, lists and maps. A text that starts with * needs quotes.';
    return refuse(`this YAML is not plain data: ${reason}`, remedy, { file, line: firstLine });
  }
}

function keepExactNumbers(key: string, value: unknown): unknown {
  const isInexact = typeof value === 'number' && !(Math.abs(value) <= Number.MAX_SAFE_INTEGER);
  if (isInexact) throw new Error(`the number under "${key}" cannot be kept exactly unless it is in quotes`);
  return value;
}

function offsetOf(node: unknown, [step, ...rest]: DataPath): number | undefined {
  if (isSeq(node) && typeof step === 'number') {
    const item = node.items[step];
    return isNode(item) ? (offsetOf(item, rest) ?? item.range?.[0]) : undefined;
  }
  if (!isMap(node)) return undefined;
  const pair = node.items.find(({ key }) => isScalar(key) && String(key.value) === step);
  return pair && isScalar(pair.key) ? (offsetOf(pair.value, rest) ?? pair.key.range?.[0]) : undefined;
}
