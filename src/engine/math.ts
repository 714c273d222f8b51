import { type CoreMath, instantiate } from "./core.ts";

type PortableMath = CoreMath & Readonly<Record<"erf" | "erfc", (x: number) => number>>;

let functions: PortableMath | undefined;

/** Use these in place of `Math`'s transcendental functions and `**`, whose last bits differ between engines. */
export function portableMath(): PortableMath {
  return (functions ??= instantiate() as CoreMath as PortableMath);
}
