// Distilling: a table's class as the source of a search's samples. What it predicts at and between the rows is clean and
// plentiful, so a small network can follow it where the rows themselves would mislead.

import { outputsOf } from "../engine/passes.ts";
import { Random } from "../engine/random.ts";
import { finish } from "../engine/training.ts";
import { nrmseOf } from "../fit/error.ts";
import { STANDARD_RECIPE } from "../fit/recipe.ts";
import { affordable, train } from "../fit/train.ts";
import type { Dataset } from "../model/dataset.ts";
import { encodedColumns } from "../model/encoding.ts";
import { type Matrix, rowOf } from "../model/matrix.ts";
import { freeCount, type Network } from "../model/network.ts";
import { columnMoments, lowest, norm } from "../model/statistics.ts";
import { meanAndSpread } from "./band.ts";
import { meanRefits, type Refits } from "./cross-validate.ts";
import { TableJudge } from "./table.ts";
import type { Workload } from "./workload.ts";

/** There are three points for every two rows, within these limits. */
const POINTS = { fewest: 1200, most: 2048 };
/** A row's partner is the nearest of this many. */
const NEIGHBOURS = 8;
const REFIT_STEPS = 20;

export class TaughtJudge extends TableJudge {
  override readonly samples: Dataset;
  override readonly prior = 3;
  private readonly test: Dataset;
  private readonly foldSamples: Dataset[] = [];

  constructor(workload: Workload, noise: number) {
    super(workload, noise);
    const { members } = workload.teachers!;
    [this.samples, this.test] = ["samples", "test"].map((name) => this.taughtBy(members, this.table.x, name));
  }

  /** A network's loss against its teachers adds to theirs. */
  override estimate(network: Network): number {
    const { problem, teachers } = this.workload;
    const distance = nrmseOf(network, this.test, problem.encoding, problem.data);
    return this.scoring.errorOf(teachers!.loss + distance * distance);
  }

  override aim(error: number): number {
    return this.scoring.errorOf(Math.max(0, this.scoring.lossOf(error) - this.workload.teachers!.loss));
  }

  /** It learns again, from the teachers that never saw the fold's rows. */
  override refit(network: Network, fold: number): Network {
    const { teachers, seed } = this.workload;
    const samples = (this.foldSamples[fold] ??= this.taughtBy(teachers!.byFold[fold], this.kept(fold).x, "fold"));
    const recipe = affordable({ ...STANDARD_RECIPE, steps: REFIT_STEPS }, freeCount(network), samples);
    return finish(train(network, samples, { ...recipe, seed, keepZeros: true, damping: 1e-5 })).network;
  }

  /**
   * Its refits keep zeros that were chosen with all the rows, so they show too little of what it owes to having seen a row.
   * Its teachers' show too much, since it follows only part of what they do. The two count equally.
   */
  override predictionsOf(whole: Network, refits: readonly Network[]): Refits {
    return meanRefits([super.predictionsOf(whole, refits), this.workload.teachers!.refits]);
  }

  /** Most points are rows. The others lie up to half way from a row towards a near one, and keep the first row's levels. */
  private taughtBy(teachers: readonly Network[], table: Matrix, name: string): Dataset {
    const { problem, seed } = this.workload;
    const [{ columns }, random] = [table, new Random("taught", seed, name)];
    const scales = columnMoments(table).map(({ deviation }) => deviation || 1);
    const parts = problem.encoding && encodedColumns(problem.encoding.inputs);
    const order = random.permutation(table.rows);
    const rows = Math.min(Math.max(Math.floor(1.5 * table.rows), POINTS.fewest), POINTS.most);
    const x = { rows, columns, data: new Float64Array(rows * columns) };
    for (let point = 0; point < rows; point++) {
      const from = rowOf(table, order[point % table.rows]);
      const others = Array.from({ length: NEIGHBOURS }, () => rowOf(table, random.integer(table.rows)));
      const to = lowest(others, (row) => norm(row.map((value, k) => (value - from[k]) / scales[k])))!;
      const share = Math.max(0, random.uniform(-0.75, 0.5));
      x.data.set(
        from.map((value, k) => (parts?.[k].level ? value : value + share * (to[k] - value))),
        point * columns,
      );
    }
    return this.scoring.taught(x, meanAndSpread(teachers.map((teacher) => outputsOf(teacher, x))).mean);
  }
}
