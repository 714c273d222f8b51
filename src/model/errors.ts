/** A fault in what the caller gave. The message names the cause and, where it can, the cure. */
export class InputError extends Error {
  override name = "InputError";
}

/** A fit whose loss blew up. */
export class DivergenceError extends Error {
  override name = "DivergenceError";
}

/** An error from a worker keeps its name but not its class. This gives the class back. */
export function revived(error: unknown): unknown {
  if (!(error instanceof Error)) return error;
  const Kind = error.name === "InputError" ? InputError : error.name === "DivergenceError" ? DivergenceError : null;
  return Kind ? new Kind(error.message) : error;
}
