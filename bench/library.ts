import type * as Library from "../src/index.ts";

/** The built package, as users get it. Its types are the source's, so that checking them needs no build. */
export const sloppynet = (await import(import.meta.resolve("sloppynet"))) as typeof Library;
