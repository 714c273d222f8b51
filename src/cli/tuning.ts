// Settings of V8 that suit a command, and that a library has no right to change.

import { setFlagsFromString } from "node:v8";

/** Node 20 optimises the code around the core too eagerly: compiling it takes a fifth of a short study's time. */
export function compileLater(): void {
  // Later versions have a cheap middle tier, and not this flag.
  if (process.versions.node.startsWith("20.")) setFlagsFromString("--interrupt-budget=600000");
}

/** By default the heap may grow to four times what is in use, which a long study would feel. */
export function collectSooner(): void {
  setFlagsFromString("--heap-growing-percent=30");
}
