import { getSystemErrorMap } from "node:util";
import { InputError } from "../model/errors.ts";

/** Turns the system's refusal into a message for the user, and passes any other error through. */
export function describeFileError(error: unknown, action: string, path: string, advice = ""): unknown {
  const reason = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
  return reason ? new InputError(`Cannot ${action} ${path}: ${reason}. ${advice}`.trimEnd()) : error;
}
