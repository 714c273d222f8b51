/** A fault in what the caller gave. The message names the cause and, where it can, the cure. */
export class InputError extends Error {
  override name = "InputError";
}

/** Also true of an `InputError` that came from a worker, which keeps its name but not its class. */
export function isInputError(error: unknown): error is Error {
  return error instanceof Error && error.name === "InputError";
}
