// Which inputs the members of a class lean on. Inputs that can stand in for one another show as wide ranges.

import { decoded } from "../engine/encode.ts";
import { outputsOf } from "../engine/passes.ts";
import { Random } from "../engine/random.ts";
import { normalisedDistance, truthOf } from "../fit/error.ts";
import { subsample } from "../fit/train.ts";
import { encodedColumns } from "../model/encoding.ts";
import type { Matrix } from "../model/matrix.ts";
import type { Network } from "../model/network.ts";
import type { Problem } from "../target/problem.ts";
import type { FitStore } from "./fit-store.ts";
import { distinct, membersAt } from "./ranking.ts";
import type { Importance } from "./result.ts";

const MOST_MEMBERS = 20;
const ROWS = { most: 1000, fewest: 100, overAllInputs: 20_000 };

/** For independent inputs, each figure is the square root of Sobol's total index. */
export function importanceOf(networks: readonly Network[], { data, encoding, fittedTo }: Problem): Importance[] {
  const affordable = Math.max(ROWS.fewest, Math.floor(ROWS.overAllInputs / fittedTo.inputs.length));
  const { x } = subsample(data, Math.min(ROWS.most, affordable, data.x.rows));
  const order = new Random("importance").permutation(x.rows);
  const parts = encoding && encodedColumns(encoding.inputs);
  const { deviations } = truthOf(data, encoding);
  const outputsAt = (points: Matrix): Matrix[] =>
    networks.map((network) => decoded(encoding?.outputs, outputsOf(network, points)));
  const plain = outputsAt(x);
  return fittedTo.inputs.map((input, k) => {
    const shuffled = x.data.map((value, i) => {
      const column = i % x.columns;
      return (parts?.[column].source ?? column) === k
        ? x.data[order[(i - column) / x.columns] * x.columns + column]
        : value;
    });
    const moves = outputsAt({ ...x, data: shuffled }).map(
      (outputs, m) => normalisedDistance(outputs, plain[m], deviations) / Math.SQRT2,
    );
    return { input, low: Math.min(...moves), high: Math.max(...moves) };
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
