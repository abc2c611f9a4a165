/**
 * Makes `instanceof type` true for instances from any copy of proofloop. A user's own clone often gets a copy of its
 * own: from the TypeScript loader, or from the project's install while the command is a global one.
 */
export function shareClass(type: { prototype: object }, name: string): void {
  const mark = Symbol.for(`proofloop.${name}`);
  Object.defineProperty(type.prototype, mark, { value: true });
  Object.defineProperty(type, Symbol.hasInstance, {
    value(this: { prototype: object }, value: unknown): boolean {
      if (typeof value !== 'object' || value === null) return false;
      // A subclass inherits this method, and must still match only its own instances.
      return this === type ? mark in value : Object.prototype.isPrototypeOf.call(this.prototype, value);
    },
  });
}
