// The Adam study, and the evidence that a rival does the same one. Long runs of Adam are chaotic, so their results
// differ with a processor's rounding. A short sweep shows that the arithmetic is the same, and counts show that the
// timed sweep does as much of it.

import { sum } from "../src/model/statistics.ts";
import { within } from "./compare.ts";
import { type Result, runOurStudy } from "./contestants.ts";
import { grid, RAW, sine, startsOf } from "./inputs.ts";
import type { Job } from "./job.ts";

interface Sweep {
  readonly job: Job;
  readonly ours: Result;
}

const FLAGS =
  "--widths 2,4,8,16 --activations tanh,sigmoid --optimizer adam --initialization glorot --standardize none";

async function adamSweep(centre: number, steps: number, runs: number, flags = FLAGS): Promise<Sweep> {
  const domain = `${centre - Math.PI}:${centre + Math.PI}`;
  const { study, seconds } = runOurStudy(`sin(x) --domain=${domain} --steps ${steps} ${flags}`, runs);
  const { fits } = study;
  const data = sine(grid(256, Math.PI).map((x) => centre + x));
  return {
    job: { workload: "adam-study", data, starts: await startsOf(study, data, RAW), steps, learningRate: 0.01 },
    ours: {
      method: "study",
      seconds,
      check: sum(fits.map((fit) => fit.effectiveRank!)) / fits.length,
      counts: {
        updates: sum(fits.map((fit) => fit.parameters * fit.steps)),
        eigenvalues: sum(fits.map((fit) => fit.parameters)),
      },
    },
  };
}

export const timedAdamSweep = (): Promise<Sweep> => adamSweep(0, 2000, 3);

/**
 * Off centre, because on a symmetric domain the gradient of a tanh network's zero biases is pure rounding, which Adam
 * scales up to a full step almost at once. The tolerance lets these barely trained fits make a class.
 */
export const shortAdamSweep = (): Promise<Sweep> => adamSweep(1, 20, 1, `${FLAGS} --tolerance 1`);

/** For the short sweep's mean effective rank. */
export const SAME_START = within(1e-10);
