import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { snapshot } from "./support/package.ts";
import { ROOT, run, scratchFolder } from "./support/project.ts";

const scratch = scratchFolder();
afterAll(() => rmSync(scratch, { recursive: true }));

test("the README's first command builds once and runs a study in a fresh clone", async () => {
  await snapshot(scratch);
  const [, command] = /```sh\n(.*)/.exec(readFileSync(join(ROOT, "README.md"), "utf8"));
  // Otherwise npm hides what the scripts print under npx.
  const settings =
    "export npm_config_foreground_scripts=true npm_config_prefer_offline=true npm_config_loglevel=notice";
  const printed = await run(scratch, "bash", "-ec", `exec 2>&1; ${settings}; ${command}`);
  expect(printed.match(/> sloppynet@\S+ build$/gm)).toHaveLength(1);
  expect(printed).toContain("winner");
  expect(existsSync(join(scratch, "sloppynet-study/report.html"))).toBe(true);
});
