/** A call that the core refused. It changed nothing. */
export class AmbleError extends Error {
  override readonly name = 'AmbleError';

  /** @param code The C name of the result, such as `AMBLE_ERROR_NOT_FINITE`. */
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}
