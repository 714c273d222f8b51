// npm runs this after an install and before packing, but also for each `npx sloppynet` in a clone, which needs no build.

import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

// The declarations are the last thing that a build writes.
const built = existsSync("dist/types/index.d.ts");
if (!built || process.env.npm_command !== "exec") execSync("npm run build", { stdio: "inherit" });
