// Whole default studies, given only a tolerance: their time, what they hand back, and whether its figures hold.
// Arguments choose targets: `tuned`, `fresh`, or names.

import { Random } from "../src/engine/random.ts";
import { ROUNDING } from "../src/fit/error.ts";
import type { Network, Study } from "../src/index.ts";
import { brief, flagOf } from "../src/model/text.ts";
import { type AccuracyTarget, FRESH, TUNED } from "./accuracy-targets.ts";
import { COMMAND, runProcess } from "./contestants.ts";
import { sloppynet } from "./library.ts";
import { showTime } from "./timing.ts";

const POINTS = 1_000_000;

/** The errors on random points. For the largest, also at the corners and evenly in the log of each positive range. */
function measured(network: Network, truth: AccuracyTarget[4], relative: boolean): { nrmse: number; largest: number } {
  const { domain } = network.fittedTo!;
  const random = new Random("check");
  const even = Array.from({ length: POINTS }, (_, i) =>
    domain.map(([low, high]) => low + (high - low) * (domain.length === 1 ? (i + 0.5) / POINTS : random.uniform())),
  );
  const logEven = even
    .slice(0, POINTS / 10)
    .map(() =>
      domain.map(([low, high]) => (low > 0 ? low * (high / low) ** random.uniform() : random.uniform(low, high))),
    );
  const corners = Array.from({ length: 2 ** domain.length }, (_, i) => domain.map((range, k) => range[(i >> k) & 1]));
  const points = [...even, ...logEven, ...corners];
  let [largest, squares, total, totalSquares] = [0, 0, 0, 0];
  sloppynet.predict(network, points).forEach(([value], i) => {
    const wanted = truth(...points[i]);
    largest = Math.max(largest, Math.abs((value - wanted) / (relative ? wanted : 1)));
    if (i < POINTS)
      [squares, total, totalSquares] = [squares + (value - wanted) ** 2, total + wanted, totalSquares + wanted ** 2];
  });
  return { nrmse: Math.sqrt(squares / (totalSquares - total ** 2 / POINTS)), largest };
}

/** Errors at the level of rounding count as equal. */
function over(found: number, stated: number): number {
  return Math.max(found, ROUNDING) / Math.max(stated, ROUNDING);
}

function row([name, formula, domain, tolerance, truth]: AccuracyTarget): (string | number)[] {
  const flags = Object.entries(tolerance).map(([option, value]) => `${flagOf(option)} ${brief(value as number)}`);
  const words = [
    ...COMMAND,
    "study",
    ` ${formula}`,
    `--domain=${domain}`,
    ...flags.flatMap((flag) => flag.split(" ")),
    "--json",
  ];
  const { output, seconds } = runProcess(words, false, { answers: [0, 1] });
  const lead = [name, flags.join() || "default", showTime(seconds, 2)];
  const { best, smallest, growth } = JSON.parse(output) as Study;
  if (!best || !smallest)
    return [
      ...lead,
      growth?.rounds ?? 0,
      `no winner: ${growth?.ending} at ${brief(growth?.closest?.classError ?? NaN)}`,
    ];
  const shares = [best.network, smallest.network].map((network) => {
    const { nrmse, maxError, relativeError } = network.accuracy!;
    const found = measured(network, truth, relativeError !== undefined);
    return [over(found.largest, relativeError ?? maxError), over(found.nrmse, nrmse)];
  });
  const worst = (k: number): string => Math.max(shares[0][k], shares[1][k]).toFixed(2);
  const upper = smallest.bound?.upper;
  return [
    ...lead,
    growth?.rounds ?? 0,
    best.parameters,
    smallest.nonzero,
    upper ? brief(upper) : "searched",
    worst(0),
    worst(1),
  ];
}

const HEAD = [
  "Target",
  "Tolerance",
  "Time",
  "Rounds of growth",
  "Winner",
  "Smallest",
  "Its proven bound",
  "Largest error, over stated",
  "NRMSE, over stated",
];
const wanted = process.argv.slice(2);
const print = (cells: readonly (string | number)[]): void => console.log(`| ${cells.join(" | ")} |`);
for (const [group, targets] of Object.entries({ tuned: TUNED, fresh: FRESH })) {
  const chosen = targets.filter(([name]) => wanted.length === 0 || wanted.includes(group) || wanted.includes(name));
  if (chosen.length === 0) continue;
  print(HEAD);
  print(HEAD.map(() => "---"));
  for (const target of chosen) print(row(target));
}
