// Which inputs the members of a class lean on, and which can stand in for one another.

import { inverseOf } from "../engine/eigen.ts";
import { asTargets } from "../engine/encode.ts";
import { gramOf, outputsOf } from "../engine/passes.ts";
import { Random } from "../engine/random.ts";
import { normalisedDistance, truthOf } from "../fit/error.ts";
import { subsample } from "../fit/proxies.ts";
import { encodedColumns } from "../model/encoding.ts";
import type { Matrix } from "../model/matrix.ts";
import type { Network } from "../model/network.ts";
import { columnMoments, lowest } from "../model/statistics.ts";
import type { Problem } from "../target/problem.ts";
import type { FitStore } from "./fit-store.ts";
import { distinct, membersAt } from "./ranking.ts";
import type { Importance } from "./result.ts";

const MOST_MEMBERS = 20;
const ROWS = { most: 1000, fewest: 100, overAllInputs: 20_000 };

/** An input has a stand-in if a straight line in the other inputs leaves at most this share of its deviation. */
const MOST_LEFT = 0.2;
const ROWS_PER_COLUMN = 5;

/** For each column that the others nearly determine, the one with which it has the largest partial correlation. */
function standInsOf(x: Matrix): (number | undefined)[] {
  const { rows, columns } = x;
  if (rows < ROWS_PER_COLUMN * columns) return [];
  const moments = columnMoments(x);
  const scores = x.data.map((value, i) => (value - moments[i % columns].mean) / (moments[i % columns].deviation || 1));
  const { data: precision } = inverseOf(gramOf({ ...x, data: scores }), 1e-6);
  const partial = (i: number, j: number): number =>
    Math.abs(precision[i * columns + j]) / Math.sqrt(precision[j * columns + j]);
  return moments.map(({ deviation }, i) =>
    deviation > 0 && precision[i * columns + i] * MOST_LEFT * MOST_LEFT >= 1
      ? lowest([...moments.keys()].toSpliced(i, 1), (j) => -partial(i, j))
      : undefined,
  );
}

/** For independent inputs, each figure is the square root of Sobol's total index. */
export function importanceOf(networks: readonly Network[], { data, encoding, fittedTo }: Problem): Importance[] {
  const affordable = Math.max(ROWS.fewest, Math.floor(ROWS.overAllInputs / fittedTo.inputs.length));
  const { x } = subsample(data, Math.min(ROWS.most, affordable, data.x.rows));
  const order = new Random("importance").permutation(x.rows);
  const parts = encoding && encodedColumns(encoding.inputs);
  const { deviations } = truthOf(data, encoding);
  const outputsAt = (points: Matrix): Matrix[] =>
    networks.map((network) => asTargets(encoding, outputsOf(network, points)));
  const plain = outputsAt(x);
  const sourceOf = (column: number): number => parts?.[column].source ?? column;
  const standIns = standInsOf(x);
  return fittedTo.inputs.map((input, k) => {
    const shuffled = x.data.map((value, i) => {
      const column = i % x.columns;
      return sourceOf(column) === k ? x.data[order[(i - column) / x.columns] * x.columns + column] : value;
    });
    const moves = outputsAt({ ...x, data: shuffled }).map(
      (outputs, m) => normalisedDistance(outputs, plain[m], deviations) / Math.SQRT2,
    );
    const others = standIns.filter((_, column) => sourceOf(column) === k);
    const standIn = others.every((other) => other !== undefined && sourceOf(other) !== k) ? others[0] : undefined;
    return {
      input,
      low: Math.min(...moves),
      high: Math.max(...moves),
      ...(standIn !== undefined && { standIn: fittedTo.inputs[sourceOf(standIn)] }),
    };
  });
}

/** Over the closest members, those of distinct shapes first. */
export async function classImportance(store: FitStore, noise: number): Promise<Importance[]> {
  const members = membersAt(store.fits, noise);
  const chosen = [...new Set([...distinct(store.fits, members), ...members])].slice(0, MOST_MEMBERS);
  return importanceOf(
    (await store.loadNetworks(chosen)).map(({ network }) => network),
    store.evidence.problem,
  );
}
