// Whole processes: start-up, compilation and all.

import { SAME_START, shortAdamSweep, timedAdamSweep } from "./adam-sweep.ts";
import { type Comparison, fastest, rivalResults, within } from "./compare.ts";
import {
  COMMAND,
  here,
  PYTHON,
  scratchPath,
  isAvailable,
  PYTHON_RIVALS,
  type Result,
  type Rival,
  runOurStudy,
  runRival,
  timeProcess,
} from "./contestants.ts";
import { grid, onNodes, scaledBy, sine, startsOf } from "./inputs.ts";
import type { Job } from "./job.ts";

const TARGET = "sin(x) --domain=-pi:pi";
/** Of 0.01, 1 and 77, the first damping that gives the rivals the largest class. */
const BEST_DAMPING = 1;
const SINE = sine(grid(256, Math.PI));

function bothWays(job: Job): [string, Job][] {
  return [
    ["", job],
    [", rivals on nodes", onNodes(job)],
  ];
}

export async function* adamStudy(): AsyncGenerator<Comparison> {
  const trial = await shortAdamSweep();
  rivalResults(trial.job, PYTHON_RIVALS, trial.ours, SAME_START);
  const { job, ours } = await timedAdamSweep();
  // These runs are chaotic, so it is their counts that are compared.
  for (const [note, given] of bothWays(job)) {
    const rival = fastest(rivalResults(given, PYTHON_RIVALS, ours, (_, theirs) => Number.isFinite(theirs)));
    yield { row: `Adam study${note}`, size: `${job.starts!.length} fits`, ours, rival };
  }
}

/**
 * Each rival gets the fewest steps that bring its class within 2% of ours, which it could not know beforehand. One
 * that never gets there is timed at the most steps.
 */
function toClassSize(rival: Rival, job: Job, size: number): Result {
  for (let steps = 50; ; steps += 25) {
    const [result] = runRival(rival, { ...job, steps });
    if (result.check >= 0.98 * size || steps === 100)
      return { ...result, method: `${result.method}, ${steps} steps, class of ${result.check}` };
  }
}

export async function* defaultSweep(): AsyncGenerator<Comparison> {
  const { study, seconds } = runOurStudy(TARGET, 5);
  const starts = await startsOf(study, SINE, {});
  const [data, holdout] = [SINE, sine(grid(2048, Math.PI * (1 - 1 / 2048)))].map((samples) =>
    scaledBy(starts[0], samples),
  );
  const job: Job = { workload: "lm-study", data, holdout, starts, tolerance: study.tolerance, damping: BEST_DAMPING };
  const ours = { method: "study", seconds, check: study.classes[0].size };
  for (const [note, given] of bothWays(job)) {
    const rival = fastest(PYTHON_RIVALS.filter(isAvailable).map((name) => toClassSize(name, given, ours.check)));
    yield { row: `Default sweep${note}`, size: `${study.fits.length} fits`, ours, rival };
  }
}

export function* twoWorkers(): Generator<Comparison> {
  const [rival, ours] = [1, 2].map((workers) => {
    const { study, seconds } = runOurStudy(`${TARGET} --seeds 100 --workers ${workers}`, 1, false);
    return { method: `sloppynet, ${workers} worker`, seconds, check: study.classes[0].size, fits: study.fits.length };
  });
  if (ours.check !== rival.check) throw new Error("One and two workers disagree.");
  yield { row: "Two workers", size: `${ours.fits} fits`, ours, rival };
}

export function* startUp(): Generator<Comparison> {
  const time = (method: string, command: string[]): Result => ({
    method,
    check: 0,
    seconds: timeProcess(command, 21).seconds,
  });
  yield {
    row: "Start-up",
    size: "--help",
    ours: time("help", [...COMMAND, "--help"]),
    rival: time("bare node", [process.execPath, "-e", ""]),
  };
}

export function* nineFunctions(): Generator<Comparison> {
  const { output, seconds } = timeProcess(
    [process.execPath, here("../examples/nine-functions.js"), scratchPath("figures")],
    1,
  );
  const ours = { method: "example", seconds, check: Number(/\| sine \|.*?\| (.*?) \|/.exec(output)![1]) };
  const theirs = isAvailable("torch") ? timeProcess([PYTHON, here("python/nine_functions.py")], 1) : undefined;
  const rival = theirs && { method: "torch", seconds: theirs.seconds, check: Number(theirs.output) };
  // The two start from different random weights.
  if (rival && !within(0.5)(ours.check, rival.check))
    throw new Error(`On the sine, PyTorch reached ${rival.check} and we ${ours.check}.`);
  yield { row: "The nine functions' recipe", size: "90 fits", ours, rival };
}
