// `shrink` against magnitude pruning, on the same trained networks, as whole processes.

import { writeFileSync } from "node:fs";
import type { ShrinkResult } from "../src/index.ts";
import type { Comparison } from "./compare.ts";
import { COMMAND, here, isAvailable, PYTHON, runJob, runProcess, scratchPath } from "./contestants.ts";
import { grid } from "./inputs.ts";
import { sloppynet } from "./library.ts";

const CASES = [
  ["sin(x)", Math.sin, Math.PI, [32, 32]],
  ["exp(-x^2)", (x: number): number => Math.exp(-x * x), 3, [16, 16]],
  ["abs(x)", Math.abs, 1, [16, 16]],
] as const;

export async function* shrinking(): AsyncGenerator<Comparison> {
  for (const [formula, f, radius, hidden] of CASES) {
    const { network } = await sloppynet.fit(formula, {
      domain: [-radius, radius],
      hidden,
      steps: 100,
      geometry: false,
    });
    writeFileSync(scratchPath("network.json"), JSON.stringify(network));
    const { output, seconds } = runProcess([
      ...COMMAND,
      "shrink",
      scratchPath("network.json"),
      formula,
      "--tolerance",
      "0.01",
      "--json",
    ]);
    const { nonzero } = JSON.parse(output) as ShrinkResult;
    const x = grid(256, radius);
    const job = {
      workload: "adam",
      data: sloppynet.dataset(x, x.map(f)),
      starts: [sloppynet.foldScaling(network)],
      tolerance: 0.01,
    } as const;
    const [rival] = isAvailable("torch") ? runJob([PYTHON, here("python/pruning.py")], job) : [];
    yield {
      row: "Shrinking",
      size: `${formula}: ${sloppynet.parameterCount(network)} to ${nonzero}`,
      ours: { method: "shrink", seconds, check: nonzero },
      rival: rival && { ...rival, method: `torch, ${rival.method}, to ${rival.check}` },
    };
  }
}
