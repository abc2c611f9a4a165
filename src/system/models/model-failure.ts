/** A model could not be asked, or gave nothing usable. This says nothing about the subject. */
export class ModelFailure extends Error {
  override readonly name = 'ModelFailure';

  constructor(
    cause: string,
    readonly remedy: string,
  ) {
    super(cause);
  }
}
