// Settings of V8 that suit a command, and that a library has no right to change.

import { setFlagsFromString } from "node:v8";

/** By default the heap may grow to four times what is in use, which a long study would feel. */
export function collectSooner(): void {
  setFlagsFromString("--heap-growing-percent=30");
}
