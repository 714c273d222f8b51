// The judge of a table. A network's error on its rows says little of new ones, so it is corrected: roughly by the number of
// parameters, and to confirm it by refits on folds.

import { outputsOf } from "../engine/passes.ts";
import { largestError, nrmseOf, truthOf } from "../fit/error.ts";
import { type Recipe, STANDARD_RECIPE } from "../fit/recipe.ts";
import { affordable } from "../fit/train.ts";
import { type Dataset, pickSamples, withWeights } from "../model/dataset.ts";
import { type Matrix, pickRows, rowOf } from "../model/matrix.ts";
import { freeCount, type Network } from "../model/network.ts";
import { nonzeroCount } from "../model/scaling.ts";
import { sum } from "../model/statistics.ts";
import { refitOn, type Refits } from "./cross-validate.ts";
import { informationIn, type Information } from "./estimate.ts";
import { inFloat32 } from "./float32.ts";
import { type Folds, foldsOf } from "./folds.ts";
import { type Claim, type Judge, stating, type Verdict } from "./judge.ts";
import { onNewRows, type Scoring, scoringOf } from "./scoring.ts";
import { trainingSet, type Workload } from "./workload.ts";

export class TableJudge implements Judge {
  readonly scoring: Scoring;
  readonly samples: Dataset;
  readonly reserve: Dataset | null;
  readonly exact = false;
  readonly prior: number = 10;
  readonly margin = 1;
  readonly notes: readonly string[];
  readonly folds: Folds;
  protected readonly workload: Workload;
  protected readonly table: Dataset;
  private readonly information: Information;
  /** The places among the folds' rows of those that are held out in some fold, and their samples. */
  private readonly places: number[];
  private readonly heldRows: Dataset;

  constructor(workload: Workload, noise: number) {
    const { problem, seed, metric } = workload;
    this.workload = workload;
    this.scoring = scoringOf(problem);
    this.samples = this.table = trainingSet(workload, noise).data;
    this.reserve = metric === "nrmse" ? null : this.table;
    this.folds = foldsOf(problem, seed);
    this.notes = this.folds.note ? [this.folds.note] : [];
    this.information = informationIn(problem, this.folds);
    const { rows, foldOf } = this.folds;
    this.places = [...rows.keys()].filter((place) => foldOf[place] >= 0);
    this.heldRows = pickSamples(
      this.table,
      this.places.map((place) => rows[place]),
    );
  }

  estimate(network: Network, known: { readonly parameters?: number; readonly nrmse?: number } = {}): number {
    const { problem, metric } = this.workload;
    if (metric !== "nrmse") return largestError(network, problem, metric);
    return this.expected(
      known.nrmse ?? nrmseOf(network, problem.data, problem.encoding),
      known.parameters ?? nonzeroCount(network),
    );
  }

  expected(nrmse: number, parameters: number): number {
    const { scoring, information } = this;
    const share = parameters / information.values;
    return share > 1 / 2 ? Infinity : scoring.errorOf(scoring.expected(nrmse * nrmse, share, information.scatter));
  }

  aim(error: number, network: Network): number {
    const { scoring, information } = this;
    if (this.workload.metric !== "nrmse") return error;
    // Above the scatter, the expected loss is a straight line in the loss on the rows.
    const share = Math.min(1 / 2, freeCount(network) / information.values);
    const [low, high] = [0, 1].map((loss) => scoring.expected(information.scatter + loss, share, information.scatter));
    return scoring.errorOf(Math.max(0, information.scatter + (scoring.lossOf(error) - low) / (high - low)));
  }

  async confirm({ network, tolerance, brief, refits: given }: Claim): Promise<Verdict> {
    const { problem, metric } = this.workload;
    const { data, encoding } = problem;
    const nrmse = nrmseOf(network, data, encoding);
    const isRefitted = !brief && given !== null;
    const made = isRefitted
      ? (given ??
        this.predictionsOf(
          network,
          this.eachFold((fold) => this.refit(network, fold)),
        ))
      : undefined;
    const loss = made && this.lossOnNewRows(nrmse * nrmse, made);
    const refits = Number.isFinite(loss) ? made : undefined;
    const crossValidated = refits ? this.scoring.errorOf(loss!) : null;
    const largest = largestError(network, problem, metric);
    const error =
      metric !== "nrmse" ? largest : isRefitted ? (crossValidated ?? Infinity) : this.estimate(network, { nrmse });
    const refitted = refits && {
      rows: this.heldRows,
      predictions: { ...refits, own: outputsOf(network, this.heldRows.x) },
    };
    const stated = stating(
      network,
      problem,
      { metric, tolerance },
      {
        nrmse,
        maxError: metric === "relative" ? largestError(network, problem, "largest") : largest,
        ...(metric === "relative" && { relativeError: largest }),
        deviations: truthOf(data, encoding).deviations,
        measuredOn: "training rows",
        ...(refits && { crossValidated: Math.sqrt(loss!) }),
        ...this.scoring.figures(() => outputsOf(network, data.x), refitted),
      },
    );
    return inFloat32(this.workload, tolerance, {
      network: stated,
      error,
      holds: error <= tolerance,
      bound: null,
      crossValidated,
    });
  }

  eachFold<Made>(make: (fold: number) => Made): Made[] {
    return Array.from({ length: this.folds.count }, (_, fold) => make(fold));
  }

  refit(network: Network, fold: number, recipe?: Recipe): Network {
    const [kept, free] = [this.kept(fold), freeCount(network)];
    const { unitOf } = this.folds;
    const share = (free / new Set(unitOf).size) * (unitOf.length / kept.x.rows);
    return refitOn(kept, network, share, recipe ?? affordable(STANDARD_RECIPE, free, kept), this.workload.seed);
  }

  /** `refits` has one for each fold, and each has seen the fold before. If the folds run forward, only the `whole` fit has seen the last. */
  predictionsOf(whole: Network, refits: readonly Network[]): Refits {
    const networks = [...refits, this.folds.forward ? whole : refits[0]];
    const [held, seen] = [0, 1].map((ahead) => this.byFold((x, fold) => outputsOf(networks[fold + ahead], x)));
    return { held, seen };
  }

  /** `loss` is a network's own on the table, and `refits` are those of its shape. */
  lossOnNewRows(loss: number, { held, seen }: Refits): number {
    return onNewRows(loss, sum(this.unitLosses(held)), sum(this.unitLosses(seen)));
  }

  /** For each unit of the folds. They add up to the mean loss. */
  unitLosses(outputs: Matrix): Float64Array {
    const { heldRows, places, folds } = this;
    const total = heldRows.weights ? sum(heldRows.weights.data) : places.length;
    const losses: number[] = [];
    this.scoring.rowLosses(outputs, heldRows).forEach((loss, k) => {
      const unit = folds.unitOf[places[k]];
      losses[unit] = (losses[unit] ?? 0) + ((heldRows.weights?.data[k] ?? 1) * loss) / total;
    });
    return Float64Array.from(losses.flat());
  }

  /** Each held-out row's outputs, as guessed from the other rows without the inputs. */
  guesses(): Matrix {
    return this.byFold(({ rows }, fold) => {
      const guess = this.scoring.guess(this.kept(fold));
      return {
        rows,
        columns: guess.length,
        data: new Float64Array(rows * guess.length).map((_, i) => guess[i % guess.length]),
      };
    });
  }

  /** The rows that a fold learns from. */
  protected kept(fold: number): Dataset {
    const { rows, foldOf, forward } = this.folds;
    const kept = pickSamples(
      this.table,
      rows.filter((_, place) => (forward ? foldOf[place] < fold : foldOf[place] !== fold)),
    );
    return kept.weights ? withWeights(kept, kept.weights.data) : kept;
  }

  private byFold(predict: (x: Matrix, fold: number) => Matrix): Matrix {
    const { heldRows, places, folds } = this;
    const all = { ...heldRows.y, data: new Float64Array(heldRows.y.data.length) };
    this.eachFold((fold) => {
      const rows = [...places.keys()].filter((k) => folds.foldOf[places[k]] === fold);
      const outputs = predict(pickRows(heldRows.x, rows), fold);
      rows.forEach((row, k) => all.data.set(rowOf(outputs, k), row * all.columns));
    });
    return all;
  }
}
