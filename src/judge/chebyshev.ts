// The usual alternative to a network with one input: a least-squares polynomial, in the same scales. On Chebyshev's points
// that is the Chebyshev series.

import { portableMath } from "../engine/math.ts";
import { innerProduct, orthonormalPolynomials } from "../geometry/polynomials.ts";
import { type Dataset, joinSamples } from "../model/dataset.ts";
import { hasLevels } from "../model/encoding.ts";
import { encodedDomain, userPoints } from "../target/points.ts";
import type { Problem, Sampler } from "../target/problem.ts";
import { samplesAt } from "../target/refine.ts";
import type { Workload } from "./workload.ts";
import { truthOf } from "../fit/error.ts";
import { judgeOf } from "./judge-of.ts";
import { subsample } from "../fit/proxies.ts";

export interface Chebyshev {
  readonly degree: number;
  /** Those that are not 0, as half of them are for an odd or even target. */
  readonly coefficients: number;
}

const MOST_DEGREE = { formula: 500, table: 60 };
const NODES = 2048;
const MOST_ROWS = 20_000;
/** A coefficient under this share of the target's deviation is rounding. */
const NEGLIGIBLE = 1e-13;

function nodesOf(problem: Problem, sampler: Sampler): Promise<Dataset> {
  const { fittedTo, encoding } = problem;
  const [[low, high]] = encodedDomain(fittedTo.domain, encoding);
  const data = new Float64Array(NODES).map(
    (_, k) => (low + high + (high - low) * portableMath().cos((Math.PI * (k + 0.5)) / NODES)) / 2,
  );
  const points = userPoints({ rows: NODES, columns: 1, data }, fittedTo.domain, encoding);
  return samplesAt(
    problem,
    sampler,
    Array.from(points.data, (x) => [x]),
  );
}

/** Null if none reaches the tolerance, and undefined where the question does not arise. */
export async function chebyshevFor(
  workload: Workload,
  sampler: Sampler | null,
  tolerance: number,
): Promise<Chebyshev | null | undefined> {
  const { problem, metric } = workload;
  const { data, holdout, reserve, encoding } = problem;
  if (data.x.columns > 1 || data.y.columns > 1 || data.labelled || hasLevels(encoding?.inputs) || (holdout && !sampler))
    return undefined;
  const fitted = sampler ? await nodesOf(problem, sampler) : subsample(data, Math.min(MOST_ROWS, data.x.rows));
  const judged = !holdout ? fitted : metric === "nrmse" ? holdout : joinSamples(holdout, reserve!);
  const all = holdout ? joinSamples(fitted, judged) : fitted;
  const residuals = all.y.data.slice();
  const gaps = residuals.subarray(all.x.rows - judged.x.rows);
  const {
    y,
    deviations: [deviation],
  } = truthOf(judged, encoding);
  const isLog = encoding?.outputs[0].kind === "log";
  const factors = y.data.map(
    (value) => (isLog ? value : 1) / (metric === "nrmse" ? deviation : metric === "relative" ? value : 1),
  );
  const weights = fitted.weights?.data ?? new Float64Array(fitted.x.rows).fill(1);
  const least = NEGLIGIBLE * truthOf(judged).deviations[0];
  let [degree, coefficients] = [0, 0];
  for (const polynomial of orthonormalPolynomials(all.x.data, weights)) {
    const coefficient = innerProduct(residuals, polynomial, weights);
    for (let i = 0; i < residuals.length; i++) residuals[i] -= coefficient * polynomial[i];
    if (Math.abs(coefficient) > least) coefficients++;
    let [largest, squares] = [0, 0];
    for (let i = 0; i < gaps.length; i++) {
      const error = gaps[i] * factors[i];
      largest = Math.max(largest, Math.abs(error));
      squares += error * error * (judged.weights?.data[i] ?? 1);
    }
    const nrmse = Math.sqrt(squares / gaps.length);
    const error = metric === "nrmse" ? judgeOf(workload, 0).expected(nrmse, degree + 1) : largest;
    if (error <= tolerance) return { degree, coefficients };
    if (degree++ === MOST_DEGREE[holdout ? "formula" : "table"]) break;
  }
  return null;
}
