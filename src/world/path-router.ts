import { escapeForRegExp } from '../model/text.js';

const PARAMETER = /\{([^{}+]+)\+?\}/g;

interface Ending<Value> {
  value: Value;
  /** The route's parameters, in order. */
  names: string[];
}

/** The routes that share their first few segments. */
class Branch<Value> {
  readonly fixed = new Map<string, Branch<Value>>();
  /** Segments that mix text and parameters, such as `{id}.json`, by their pattern's source. */
  readonly mixed = new Map<string, { pattern: RegExp; branch: Branch<Value> }>();
  single?: Branch<Value>;
  spanning?: Branch<Value>;
  ending?: Ending<Value>;

  child(segment: string): Branch<Value> {
    const shape = segment.replace(PARAMETER, '{}');
    if (shape === '{}') {
      const kind = segment.endsWith('+}') ? 'spanning' : 'single';
      this[kind] ??= new Branch();
      return this[kind];
    }
    if (shape === segment) {
      if (!this.fixed.has(segment)) this.fixed.set(segment, new Branch());
      return this.fixed.get(segment) as Branch<Value>;
    }
    const texts = shape.split('{}').map(escapeForRegExp);
    const entry = this.mixed.get(shape) ?? {
      pattern: new RegExp(`^${texts.join('(.+)')}$`),
      branch: new Branch<Value>(),
    };
    this.mixed.set(shape, entry);
    return entry.branch;
  }

  /** Tries the most particular routes first. `found` gains the parameters' values of the one that fits. */
  find(segments: string[], position: number, found: string[]): Ending<Value> | undefined {
    const segment = segments[position];
    if (segment === undefined) return this.ending;
    const fixed = this.fixed.get(segment)?.find(segments, position + 1, found);
    if (fixed || segment === '') return fixed;
    const follow = (branch: Branch<Value>, values: string[], next: number): Ending<Value> | undefined => {
      found.push(...values);
      const ending = branch.find(segments, next, found);
      if (!ending) found.length -= values.length;
      return ending;
    };
    for (const { pattern, branch } of this.mixed.values()) {
      const values = pattern.exec(segment)?.slice(1);
      const ending = values && follow(branch, values, position + 1);
      if (ending) return ending;
    }
    let ending = this.single && follow(this.single, [segment], position + 1);
    // The shortest span first, so that `/commits/{ref+}/status` beats `/commits/{ref+}`.
    for (let end = position + 1; !ending && this.spanning && end <= segments.length; end += 1) {
      ending = follow(this.spanning, [segments.slice(position, end).join('/')], end);
    }
    return ending;
  }
}

/**
 * Finds the route of a path. A fixed segment beats `{id}.json`, which beats `{id}`, which beats `{path+}`.
 * Hono's router lacks the second kind, and took a quarter of what a clone may spend on a request.
 */
export class PathRouter<Value> {
  private readonly root = new Branch<Value>();
  /** Routes with no parameter need no walk. */
  private readonly fixed = new Map<string, Ending<Value>>();

  /** Of two routes of one shape, the first stays. */
  add(template: string, value: Value): void {
    const branch = template.split('/').reduce((parent, segment) => parent.child(segment), this.root);
    branch.ending ??= { value, names: [...template.matchAll(PARAMETER)].map(([, name]) => name as string) };
    if (branch.ending.names.length === 0) this.fixed.set(template, branch.ending);
  }

  /** Throws a `URIError` on broken percent-encoding. */
  match(path: string): { value: Value; parameters: Record<string, string> } | undefined {
    const found: string[] = [];
    const ending = this.fixed.get(path) ?? this.root.find(path.split('/'), 0, found);
    if (!ending) return undefined;
    const parameters: Record<string, string> = {};
    for (const [position, name] of ending.names.entries()) {
      const text = found[position] as string;
      parameters[name] = text.includes('%') ? decodeURIComponent(text) : text;
    }
    return { value: ending.value, parameters };
  }
}
