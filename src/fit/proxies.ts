// Fewer samples that stand for all of them. Finding the right valley takes most of a fit's steps and few of its samples.

import { gaussRule } from "../engine/gauss-rule.ts";
import { Random } from "../engine/random.ts";
import { type Check, type Schedule, type Training, withTrainer } from "../engine/training.ts";
import { isReluLike } from "../model/activation.ts";
import { type Dataset, pickSamples } from "../model/dataset.ts";
import type { Network } from "../model/network.ts";
import { scaledMean } from "../model/scaling.ts";

/**
 * The stand-ins for a fit's samples. None has over `mostShare` of them. Each is checked against a finer one every so many
 * `rounds`, and their losses may differ by a share `slack`. Chosen on the tuning targets of `npm run bench:formulas`.
 */
export const PROXIES = {
  faithful: { counts: [32, 48, 64, 96, 128], mostShare: 0.5, slack: 1e-8, rounds: 50, fewestSteps: 500 },
  /** One is left when the loss is within `headroom` times the detail that the next would add. */
  nodes: {
    counts: [18, 36, 72, 144],
    mostShare: 0.4,
    slack: 0.25,
    rounds: 10,
    agreement: { settled: 1e-4, outOfSteps: 0.02 },
    headroom: 5,
  },
  /** Subsamples: the size of the first, in all and for each parameter, and the factor from one to the next. */
  clean: { first: 64, perParameter: 2, growth: 4, mostShare: 0.3, slack: 1, rounds: 10 },
  noisy: { first: 512, perParameter: 12, growth: 4, mostShare: 1 / 3, slack: 0.5, rounds: 20 },
  /** The steps on all the samples that end a fit whose proxy does not quite agree with them. */
  finishingSteps: 5,
  /** The share of the steps that the last proxy leaves for all the samples. */
  lastShare: 0.2,
};

/** One sample from each of `count` equal stretches, so that sorted data is covered evenly. */
export function subsample(data: Dataset, count: number): Dataset {
  const random = new Random("subsample", count);
  const stretch = data.x.rows / count;
  return pickSamples(
    data,
    new Uint32Array(count).map((_, i) => Math.floor((i + random.uniform()) * stretch)),
  );
}

const rules = new WeakMap<Dataset, Map<number, Dataset | null>>();

function nodesOf(data: Dataset, count: number): Dataset | null {
  if (!rules.has(data)) rules.set(data, new Map());
  const known = rules.get(data)!;
  if (!known.has(count)) known.set(count, gaussRule(data, count));
  return known.get(count)!;
}

export interface Proxy {
  readonly data: Dataset;
  readonly check: Check;
  /**
   * What follows a fit that ends on it: nothing; nothing if its loss agrees with the whole data's; a few steps on all the
   * data; or all the steps that are left.
   */
  readonly afterwards: "nothing" | "compare" | "finish" | "go on";
  /** Each output's mean squared error under which it has too little detail to lead a fit. */
  readonly floors?: readonly number[];
}

function hasRule({ x, weights, labelled }: Dataset): boolean {
  return !labelled && x.columns === 1 && (weights?.columns ?? 1) === 1;
}

export function hasKinks({ layers }: Network): boolean {
  return layers.some(({ activation }) => isReluLike(activation));
}

/** Nodes on which each step is the whole data's own, to eight digits. They do not suit ReLU-like units. */
export function* faithfulProxies(data: Dataset, network: Network): Generator<Proxy> {
  const { counts, mostShare, slack, rounds } = PROXIES.faithful;
  if (!hasRule(data) || hasKinks(network)) return;
  for (const count of counts) {
    const nodes = count <= mostShare * data.x.rows && nodesOf(data, count);
    if (!nodes) return;
    yield { data: nodes, check: { data, slack, rounds }, afterwards: "nothing" };
  }
}

/** Nodes that lead to the same fit, if not by the same steps. Kinks get stuck at nodes, so a ReLU fit only starts on them. */
export function* nodeProxies(data: Dataset, network: Network): Generator<Proxy> {
  const { counts, mostShare, slack, rounds, headroom } = PROXIES.nodes;
  const fitting = (count: number): Dataset | null => (count <= mostShare * data.x.rows ? nodesOf(data, count) : null);
  const afterwards = hasKinks(network) ? "go on" : "compare";
  for (const count of hasRule(data) ? counts.slice(0, afterwards === "go on" ? 1 : undefined) : []) {
    const nodes = fitting(count);
    if (!nodes) return;
    const finer = fitting(2 * count) ?? data;
    const floors = nodes.unexplained!.map((part, k) => headroom * (part - (finer.unexplained?.[k] ?? 0)));
    yield { data: nodes, check: { data: finer, slack, rounds }, afterwards, floors };
  }
}

/** Ever larger subsamples. Only where the data is `clean` can they be hardly more than the parameters. */
export function* sampleProxies(data: Dataset, parameters: number, clean: boolean): Generator<Proxy> {
  const { first, perParameter, growth, mostShare, slack, rounds } = PROXIES[clean ? "clean" : "noisy"];
  const fitting = (count: number): Dataset => (count <= mostShare * data.x.rows ? subsample(data, count) : data);
  for (let some = fitting(Math.max(first, perParameter * parameters)); some !== data;) {
    const more = fitting(growth * some.x.rows);
    yield { data: some, check: { data: more, slack, rounds }, afterwards: "finish" };
    some = more;
  }
}

/** A fit that is already near its minimum would waste its steps on bringing the usual damping down. */
export const SETTLED_DAMPING = 1e-6;

/**
 * Trains on each proxy until it fails its check, and at last on the data, unless the fit ends on one that holds for the data.
 * With `afresh`, each proxy gets all the steps; otherwise they share them.
 */
export function trainOnProxies(
  start: Network,
  data: Dataset,
  schedule: Schedule,
  proxies: Iterable<Proxy>,
  afresh = false,
): Training {
  const { steps: allSteps, targetLoss = -1 } = schedule;
  return withTrainer(start, function* (trainer) {
    const stepsLeft = (): number => allSteps - (afresh ? 0 : trainer.steps);
    let { damping } = schedule;
    for (const { data: proxy, check, afterwards, floors = [] } of proxies) {
      const finishing = afterwards === "nothing" ? 0 : Math.min(allSteps, PROXIES.finishingSteps);
      // Steps on all the data are expensive, so the last proxy keeps most of them however it does.
      const isLast = check.data === data && afterwards !== "nothing" && !afresh;
      const kept = isLast ? Math.max(finishing, Math.ceil(PROXIES.lastShare * allSteps)) : finishing;
      const steps = stepsLeft() - (afresh ? 0 : kept);
      if (steps <= 0) break;
      // A subsample aims lower, so that the whole data meets the target without more steps.
      const floor = isLast ? 0 : scaledMean(floors, start.scaling);
      const aim = Math.max((afterwards === "finish" ? 0.7 : 1) * targetLoss, floor || -1);
      const stop = yield* trainer.run(
        proxy,
        { ...schedule, steps, damping, targetLoss: aim },
        isLast ? undefined : check,
      );
      if (stop === null) continue;
      const [own, loss] = [trainer.lossOn(proxy), trainer.lossOn(data)];
      if (stop === "diverged") return trainer.result(loss, stop);
      if (loss <= targetLoss) return trainer.result(loss, "target");
      damping = SETTLED_DAMPING;
      if (stop === "target") continue;
      if (afterwards === "nothing") return trainer.result(loss, stop);
      if (afterwards === "go on" || (isLast && stop === "steps") || loss > (1 + check.slack) * own) continue;
      if (afterwards === "compare") {
        const hasSettled = stop !== "steps";
        const agreement = PROXIES.nodes.agreement[hasSettled ? "settled" : "outOfSteps"];
        if (Math.abs(loss - own) <= agreement * loss) return trainer.result(loss, stop);
        if (hasSettled) continue;
      }
      if (isLast) break;
      const last = yield* trainer.finishOn(data, { ...schedule, steps: finishing, damping });
      return last.stopReason === "steps" && finishing < allSteps ? { ...last, stopReason: stop } : last;
    }
    return yield* trainer.finishOn(data, { ...schedule, steps: stepsLeft(), damping });
  });
}
