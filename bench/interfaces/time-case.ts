import type * as Library from "../../src/index.ts";
import { warmSeconds } from "../timing.ts";
import { CASES, type Trial } from "./cases.ts";

/** A slow call is timed once, and a quick one once it is compiled. */
export async function timeTrial({ call }: Trial): Promise<number> {
  const start = performance.now();
  await call();
  const seconds = (performance.now() - start) / 1000;
  return seconds > 1 ? seconds : warmSeconds(call, 0.15);
}

/** What a page runs. */
export async function timeCase(lib: typeof Library, place: number, size: number): Promise<number> {
  return timeTrial(await CASES[place].prepare(lib, size));
}
