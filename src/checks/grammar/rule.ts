import { type Token, textOf, tokenize } from './tokens.js';

const MOST_MATCHES = 100_000;

/** Why words that look right cannot be accepted. */
export class Objection {
  constructor(
    readonly cause: string,
    readonly remedy: string,
  ) {}
}

export class TooManyReadings extends Error {}

/** A sentence being read, and what was learned about where it goes wrong. */
export class Input {
  /** The first token that no rule got past. */
  furthest = 0;
  /** The words that would have fitted there. */
  expected: Iterable<string>[] = [];
  objection: { objection: Objection; end: number } | undefined;
  readonly memory = new Map<object, unknown[]>();
  private matches = 0;

  constructor(readonly tokens: readonly Token[]) {}

  reach(position: number, expected: Iterable<string> = []): void {
    if (position > this.furthest) [this.furthest, this.expected] = [position, []];
    if (position === this.furthest) this.expected.push(expected);
  }

  object(objection: Objection, end: number): void {
    if (end >= (this.objection?.end ?? 0)) this.objection = { objection, end };
  }

  spend(matches: number): void {
    this.matches += matches;
    if (this.matches > MOST_MATCHES) throw new TooManyReadings();
  }
}

interface Match<Value> {
  value: Value;
  end: number;
}

/** Finds every way to read the tokens from a position, so that a sentence with two meanings is noticed. */
export class Rule<Value> {
  constructor(readonly read: (input: Input, at: number) => Match<Value>[]) {}

  /** `convert` also gets the words that were matched. It drops a match by giving undefined or an `Objection`. */
  map<Result>(convert: (value: Value, text: () => string) => Result | Objection | undefined): Rule<Result> {
    return new Rule((input, at) => {
      const matches: Match<Result>[] = [];
      for (const { value, end } of this.read(input, at)) {
        const result = convert(value, () => textOf(input.tokens.slice(at, end)));
        if (result instanceof Objection) input.object(result, end);
        else if (result !== undefined) matches.push({ value: result, end });
      }
      return matches;
    });
  }

  /** Goes on with a rule that depends on what was read. */
  chain<Result>(next: (value: Value) => Rule<Result>): Rule<Result> {
    return new Rule((input, at) => this.read(input, at).flatMap(({ value, end }) => next(value).read(input, end)));
  }

  /** For a rule that is tried on the off chance: its objections would only mislead. */
  quiet(): Rule<Value> {
    return new Rule((input, at) => {
      const { objection } = input;
      const matches = this.read(input, at);
      input.objection = objection;
      return matches;
    });
  }

  /** Reads the words within one pair of quotes. */
  inQuotes(): Rule<Value> {
    return new Rule((input, at) => {
      const found = input.tokens[at];
      const tokens = found?.isQuoted ? tokenize(found.text) : [];
      const whole = this.read(new Input(tokens), 0).filter(({ end }) => end === tokens.length);
      return whole.map(({ value }) => ({ value, end: at + 1 }));
    });
  }

  /** Keeps only the matches that take the most words. */
  longest(): Rule<Value> {
    return new Rule((input, at) => {
      const matches = this.read(input, at);
      const last = matches.reduce((most, { end }) => Math.max(most, end), 0);
      return matches.filter(({ end }) => end === last);
    });
  }
}

export function nothing<Value>(value: Value): Rule<Value> {
  return new Rule((_, at) => [{ value, end: at }]);
}

export function token(): Rule<Token> {
  return new Rule((input, at) => {
    const value = input.tokens[at];
    input.reach(at);
    return value ? [{ value, end: at + 1 }] : [];
  });
}

/** Matches any of the phrases, and gives its value. */
export function table<Value>(entries: Iterable<readonly [string, Value]>): Rule<Value> {
  const byFirstWord = new Map<string, { words: string[]; value: Value }[]>();
  for (const [phrase, value] of entries) {
    const words = phrase.toLowerCase().split(' ');
    const [first = ''] = words;
    byFirstWord.set(first, [...(byFirstWord.get(first) ?? []), { words, value }]);
  }
  const firstWords = [...byFirstWord.keys()];
  return new Rule((input, at) => {
    input.reach(at, firstWords);
    const matches: Match<Value>[] = [];
    for (const { words, value } of byFirstWord.get(input.tokens[at]?.word ?? '') ?? []) {
      const wrong = words.findIndex((word, offset) => word !== input.tokens[at + offset]?.word);
      if (wrong < 0) matches.push({ value, end: at + words.length });
      else input.reach(at + wrong, words.slice(wrong, wrong + 1));
    }
    return matches;
  });
}

export function words(...phrases: string[]): Rule<string> {
  return table([...new Set(phrases)].map((phrase) => [phrase, phrase]));
}

export function meaning<Value>(value: Value, ...phrases: string[]): Rule<Value> {
  return table([...new Set(phrases)].map((phrase) => [phrase, value]));
}

export function sequence<Values extends unknown[]>(
  ...rules: { [Index in keyof Values]: Rule<Values[Index]> }
): Rule<Values> {
  return new Rule((input, at) => {
    let matches: Match<unknown[]>[] = [{ value: [], end: at }];
    for (const rule of rules) {
      const longer: Match<unknown[]>[] = [];
      for (const start of matches) {
        for (const { value, end } of rule.read(input, start.end)) longer.push({ value: [...start.value, value], end });
      }
      if (longer.length === 0) return [];
      input.spend(longer.length);
      matches = longer;
    }
    return matches as Match<Values>[];
  });
}

/** Reads both, and gives the value of the second. */
export function after<Value>(lead: Rule<unknown>, rule: Rule<Value>): Rule<Value> {
  return sequence(lead, rule).map(([, value]) => value);
}

export function either<Value>(...rules: Rule<Value>[]): Rule<Value> {
  return new Rule((input, at) => {
    const matches: Match<Value>[] = [];
    for (const rule of rules) for (const match of rule.read(input, at)) matches.push(match);
    return matches;
  });
}

/** For rules that mean the same wherever they match the same words: the first of them is used. */
export function prefer<Value>(...rules: Rule<Value>[]): Rule<Value> {
  return new Rule((input, at) => {
    const matches: Match<Value>[] = [];
    for (const rule of rules) {
      matches.push(...rule.read(input, at).filter(({ end }) => !matches.some((earlier) => earlier.end === end)));
    }
    return matches;
  });
}

/** Both rules read the same words. */
export function both<First, Second>(first: Rule<First>, second: Rule<Second>): Rule<[First, Second]> {
  return new Rule((input, at) =>
    first.read(input, at).flatMap(({ value, end }) => {
      const others = second.read(input, at).filter((other) => other.end === end);
      return others.map((other): Match<[First, Second]> => ({ value: [value, other.value], end }));
    }),
  );
}

export function optional<Value>(rule: Rule<Value>): Rule<Value | null> {
  return either<Value | null>(nothing(null), rule);
}

export function maybe(...phrases: string[]): Rule<string | null> {
  return optional(words(...phrases));
}

export function many<Value>(rule: Rule<Value>): Rule<Value[]> {
  const more: Rule<Value[]> = lazy(() => sequence(rule, all).map(([first, rest]) => [first, ...rest]));
  const all = either<Value[]>(nothing([]), more);
  return all;
}

/** Skips the rule for a sentence that cannot match it. */
export function onlyIf<Value>(isWorthTrying: (tokens: readonly Token[]) => boolean, rule: Rule<Value>): Rule<Value> {
  const verdicts = new WeakMap<Input, boolean>();
  return new Rule((input, at) => {
    if (!verdicts.has(input)) verdicts.set(input, isWorthTrying(input.tokens));
    return verdicts.get(input) ? rule.read(input, at) : [];
  });
}

/** Builds the rule when it is first needed, and remembers what it matched where. */
export function lazy<Value>(build: () => Rule<Value>): Rule<Value> {
  let rule: Rule<Value> | undefined;
  return new Rule((input, at) => {
    rule ??= build();
    const known = (input.memory.get(rule) ?? []) as Match<Value>[][];
    input.memory.set(rule, known);
    known[at] ??= rule.read(input, at);
    return known[at];
  });
}

export interface Series<Value> {
  items: Value[];
  /** Null when there is one item. */
  joint: 'and' | 'or' | null;
}

const COMMA = words(',');
const JOINT = after(optional(COMMA), either(meaning<'and' | 'or'>('and', 'and'), meaning<'or'>('or', 'or', 'nor')));

/** "A", "A and B", "A, B or C", "A and B and C". */
export function series<Value>(item: Rule<Value>): Rule<Series<Value>> {
  return sequence(item, many(after(COMMA, item)), many(sequence(JOINT, item))).map(([first, listed, joined]) => {
    const joint = joined[0]?.[0] ?? null;
    if (joined.some(([other]) => other !== joint)) {
      return new Objection('"and" and "or" together can be grouped in two ways', 'Write two criteria.');
    }
    if (listed.length > 0 && !joint) return undefined;
    return { items: [first, ...listed, ...joined.map(([, value]) => value)], joint };
  });
}
