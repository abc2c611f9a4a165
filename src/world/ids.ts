const ALPHANUMERIC = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';

export interface SavedIds {
  state: number;
  counters: [sequence: string, last: number][];
}

/** A clone's source of ids. The same calls on the same seed always give the same ids. */
export class Ids {
  private readonly counters = new Map<string, number>();

  constructor(
    private state = 0x5eed,
    private readonly parent?: Ids,
  ) {}

  static restore({ state, counters }: SavedIds): Ids {
    const ids = new Ids(state);
    for (const [sequence, last] of counters) ids.reserve(sequence, last);
    return ids;
  }

  save(): SavedIds {
    return { state: this.state, counters: [...(this.parent?.save().counters ?? []), ...this.counters] };
  }

  fork(): Ids {
    return new Ids(this.state, this);
  }

  /** The next number of a named sequence. */
  next(sequence: string, first = 1): number {
    const value = Math.max(this.last(sequence) + 1, first);
    this.counters.set(sequence, value);
    return value;
  }

  /** Keeps a sequence clear of a number that a seed chose. */
  reserve(sequence: string, value: number): number {
    if (value > this.last(sequence)) this.counters.set(sequence, value);
    return value;
  }

  token(length: number, alphabet = ALPHANUMERIC): string {
    const codes: number[] = [];
    while (codes.length < length) codes.push(alphabet.charCodeAt(Math.floor(this.random() * alphabet.length)));
    return String.fromCharCode(...codes);
  }

  uuid(): string {
    return [8, 4, 4, 4, 12].map((length) => this.token(length, '0123456789abcdef')).join('-');
  }

  /** A number from 0 up to 1, by the Mulberry32 generator, whose whole state is one integer and so forks freely. */
  random(): number {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }

  private last(sequence: string): number {
    return this.counters.get(sequence) ?? this.parent?.last(sequence) ?? 0;
  }
}
