import { type CoreMath, instantiate } from "./core.ts";

let functions: CoreMath | undefined;

/** Use these in place of `Math`'s transcendental functions and `**`, whose last bits differ between engines. */
export function portableMath(): CoreMath {
  return (functions ??= instantiate());
}
