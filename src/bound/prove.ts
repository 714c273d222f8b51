// The largest gap between two functions of up to three inputs, by branch and bound: the piece of the domain with the
// highest bound is halved, until that bound is close to a gap that was seen, or settles the caller's question.

import type { Network } from "../model/network.ts";
import type { Range } from "../model/statistics.ts";
import type { Formula } from "../target/expression.ts";
import { type Box, cornersOf, halves, pointAlong } from "./box.ts";
import { type AtPoint, Gap, MOST_PROVEN_INPUTS } from "./gap.ts";
import { Heap } from "./heap.ts";
import { checkLogInputs, describePlace, reachesZero } from "./refusals.ts";
import type { Rounding } from "./rounding.ts";

export interface Bound {
  /** The gap is at least this at `witness`. It is 0 if no gap rose above rounding. */
  readonly lower: number;
  /** Proven: the gap is nowhere larger. Null if nothing could be proven. */
  readonly upper: number | null;
  readonly witness: number[];
  /** Null if the two are within 1%, or as close as rounding allows; otherwise why the search stopped. */
  readonly problem: string | null;
}

export interface ProofOptions {
  /** The gap is |a − b|/|b|. If b reaches 0, the proof throws an `InputError` with the place. */
  readonly relative?: boolean;
  /** Stop once `lower` is over this. Until then, getting `upper` within it comes before closing to 1%. */
  readonly limit?: number;
  /** Stop also once `upper` is within the limit. */
  readonly decideOnly?: boolean;
  /** Multiplies the budget. */
  readonly effort?: number;
  /** Adds to the gap, at each point, the most that rounding can do to the network as generated code. */
  readonly rounding?: Rounding;
}

const CLOSE = 1.0095;
/** Work for each input: a few seconds. */
const BUDGET = 3e9;
/** However large the network. */
const FEWEST_PIECES = 2000;
/** Once the limit is proven, closing to 1% may add this share of the work so far, and this share of the budget. */
const CLOSING = { ofSpent: 0.5, ofBudget: 0.01 };
/** An axis that was halved n times is next when another has been halved this × (n + 2) times, whatever the blame. */
const MOST_LEAD = 6;
const CLIMBING_ROUNDS = 40;

interface Piece {
  readonly box: Box;
  /** How often each axis was halved. */
  readonly splits: readonly number[];
  readonly most: number;
  readonly blame: readonly number[];
  /** Among equal bounds the newest piece goes first, so that a pole is run down before the rest is looked at. */
  readonly serial: number;
}

class Proof {
  lower = 0;
  witness: number[];
  pieces = 0;
  /** A place where the gap has no bound. */
  pole: Box | null = null;
  /** No splitting can bring the bound below this, because of rounding or a jump. */
  floor: { readonly gap: number; readonly jump: readonly number[] | null } = { gap: 0, jump: null };
  private witnessBox: Box;
  /** The highest bound among the pieces that need no more work. */
  private settled = 0;
  private readonly open = new Heap<Piece>((a, b) => a.most > b.most || (a.most === b.most && a.serial > b.serial));
  private readonly gap: Gap;
  private readonly domain: Box;
  private readonly options: ProofOptions;

  constructor(gap: Gap, domain: Box, options: ProofOptions) {
    this.gap = gap;
    this.domain = this.witnessBox = domain;
    this.options = options;
    const corners = cornersOf(domain);
    this.witness = corners[0];
    for (const corner of corners) this.probe(corner, domain);
    this.examine(
      domain,
      domain.map(() => 0),
      Infinity,
    );
  }

  get upper(): number {
    return Math.max(this.settled, this.open.first?.most ?? 0);
  }

  get isFinished(): boolean {
    return this.pole !== null || (this.open.first?.most ?? 0) <= this.goal;
  }

  /** A piece with a bound within this needs no more work. It never falls. */
  private get goal(): number {
    const { limit = Infinity, decideOnly } = this.options;
    return Math.max(this.floor.gap, decideOnly && limit < Infinity ? limit : Math.min(limit, CLOSE * this.lower));
  }

  /** Halves the piece with the highest bound. */
  step(): void {
    const { box, splits, most, blame } = this.open.first!;
    this.open.removeFirst();
    const deepest = Math.max(...splits);
    const isOverdue = (k: number): number => Number(deepest >= MOST_LEAD * (splits[k] + 2));
    const axes = [...box.keys()].sort(
      (a, b) => isOverdue(b) - isOverdue(a) || (most < Infinity && blame[b] - blame[a]) || splits[a] - splits[b],
    );
    for (const axis of axes) {
      const parts = halves(box, axis);
      if (!parts) continue;
      for (const part of parts) this.examine(part, splits.with(axis, splits[axis] + 1), most);
      return;
    }
    const corners = cornersOf(box);
    for (const corner of corners) this.probe(corner, box);
    this.settled = Math.max(this.settled, most);
    if (most === Infinity) this.pole = box;
    else if (most > this.floor.gap) this.floor = { gap: most, jump: corners[0] };
  }

  /** Moves the witness uphill by compass search, with a first step as wide as the piece where it was found. */
  climb(): void {
    const steps = this.witnessBox.map((side) => Math.abs(pointAlong(side, 0) - pointAlong(side, -1)));
    for (let round = 0; round < CLIMBING_ROUNDS; round++) {
      this.domain.forEach(({ range: [low, high] }, k) => {
        const rises = [-steps[k], steps[k]].some((step) => {
          const [before, to] = [this.lower, Math.min(high, Math.max(low, this.witness[k] + step))];
          return to !== this.witness[k] && this.probe(this.witness.with(k, to), this.witnessBox).least > before;
        });
        steps[k] *= rises ? 1.5 : 0.5;
      });
    }
  }

  private probe(point: number[], box: Box): AtPoint {
    const here = this.gap.at(point, this.lower);
    if (here.least > this.lower) [this.lower, this.witness, this.witnessBox] = [here.least, point, box];
    // The bound of a small box round the point tends to `most`, with a few times the rounding.
    const gap = here.isAtJump ? 1.001 * here.most : here.most + 3 * here.rounding;
    if (gap > this.floor.gap && gap < Infinity) this.floor = { gap, jump: here.isAtJump ? point : null };
    return here;
  }

  private examine(box: Box, splits: readonly number[], inherited: number): void {
    const { peak, estimate, blame, ...bound } = this.gap.over(box, this.goal);
    const most = Math.min(bound.most, inherited);
    const here = most > this.goal || estimate > this.lower ? this.probe(peak, box) : null;
    if (most === Infinity && here?.most === Infinity)
      this.pole = box.map((side, k) => ({ ...side, range: [peak[k], peak[k]] }));
    const serial = this.pieces++;
    if (most > this.goal) this.open.push({ box, splits, most, blame, serial });
    else this.settled = Math.max(this.settled, most);
  }
}

/**
 * Bounds the gap over the domain and all outputs, in the user's units. It yields the percentage of its budget that is
 * spent, so that it can be paused. With more than three inputs it proves nothing.
 */
export function* proveGap(
  network: Network,
  other: Network | Formula,
  domain: readonly Range[],
  options: ProofOptions = {},
): Generator<number, Bound> {
  const { relative = false, limit = Infinity, effort = 1 } = options;
  for (const source of [network, other]) checkLogInputs(source, domain);
  if (domain.length > MOST_PROVEN_INPUTS) {
    const problem = `a proof takes at most ${MOST_PROVEN_INPUTS} inputs`;
    return { lower: 0, upper: null, witness: domain.map(([low]) => low), problem };
  }
  const isLog = (k: number): boolean =>
    [network, other].some((source) => "layers" in source && source.encoding?.inputs[k].kind === "log");
  const gap = new Gap(network, other, domain.length, relative, options.rounding);
  const proof = new Proof(
    gap,
    domain.map((range, k) => ({ range, isLog: isLog(k) })),
    options,
  );
  const spent = (): number => Math.min(gap.work / (BUDGET * domain.length), proof.pieces / FEWEST_PIECES) / effort;
  let allowed = 1;
  while (!proof.isFinished && proof.lower <= limit && spent() < allowed) {
    proof.step();
    if (limit < Infinity && proof.upper <= limit)
      allowed = Math.min(allowed, (1 + CLOSING.ofSpent) * spent() + CLOSING.ofBudget);
    yield Math.ceil(100 * spent());
  }
  if (proof.lower > limit) proof.climb();

  const { lower, upper, witness, pole, floor } = proof;
  const result = (problem: string | null): Bound => ({
    lower,
    upper: upper < Infinity ? upper : null,
    witness,
    problem,
  });
  if (pole) {
    const [place] = cornersOf(pole);
    if (relative && gap.mayVanish(pole)) throw reachesZero(place, domain);
    return result(`the gap cannot be bounded near ${describePlace(place, domain)}, where there may be a pole or a 0/0`);
  }
  if (upper <= CLOSE * lower) return result(null);
  if (upper <= floor.gap) return result(floor.jump && `the functions jump near ${describePlace(floor.jump, domain)}`);
  if (lower > limit) return result("the gap is over the limit");
  return result(limit < Infinity && upper <= limit ? "the gap is within the limit" : "the work budget ran out");
}
