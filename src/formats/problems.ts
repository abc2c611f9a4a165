import { InputError, type Location, type Problem } from '../model/errors.js';

/** A value, with where the user wrote it. */
export interface Located<Value> {
  value: Value;
  at: Location;
}

export function refuse(cause: string, remedy: string, at: Location = {}): never {
  throw new InputError({ ...at, cause, remedy });
}

/** Gathers what is wrong, so that the user hears of every problem at once. */
export class Problems {
  // Many scenarios can meet the same bad flag or config value, which is said once.
  private readonly found = new Map<string, Problem>();

  get all(): Problem[] {
    return [...this.found.values()];
  }

  get count(): number {
    return this.found.size;
  }

  add(...problems: Problem[]): void {
    for (const problem of problems) {
      this.found.set(JSON.stringify([problem.file, problem.line, problem.place, problem.cause]), problem);
    }
  }

  /** Gives the result of `work`, or keeps its problems and gives undefined. */
  async attempt<Result>(at: Location, work: () => Result | Promise<Result>): Promise<Result | undefined> {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // A problem that names a file or a flag of its own is not at `at`.
      for (const problem of error.problems) {
        const isElsewhere = problem.file !== undefined || problem.place?.startsWith('--');
        this.add(isElsewhere ? problem : { ...at, ...problem });
      }
      return undefined;
    }
  }

  throwIfAny(): void {
    if (this.count > 0) throw new InputError(this.all);
  }
}
