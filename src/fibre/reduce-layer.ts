// The canonical form of one hidden layer, given the layer that reads it.

import { portableMath } from "../engine/math.ts";
import { sum } from "../model/statistics.ts";
import { type Group, type Grouping, type Member, phaseParts, REVERSAL_SLOPE } from "./groups.ts";
import { arrange, type Hyperplane, type Unit } from "./linear-part.ts";
import type { RoundedLayer } from "./rounded-layers.ts";
import {
  accumulate,
  type Affine,
  exactly,
  indexOfLargest,
  isZero,
  minus,
  ONE,
  ONE_OPERATION,
  plus,
  type Rounded,
  scaled,
  shortest,
  stored,
  times,
  ZERO,
  zeros,
} from "./rounded.ts";

/** A sum this many times smaller than its terms has lost a digit. */
const CANCELLING = 10;

interface ReducedLayer {
  readonly rows: Affine[];
  readonly next: Affine[];
  readonly fewest: boolean;
}

/** sines·sin z + cosines·cos z, as one unit if all outputs agree on the phase. */
function sinusoids(row: Affine, sines: readonly Rounded[], cosines: readonly Rounded[]): Unit[] {
  const j = indexOfLargest([...sines, ...cosines]) % sines.length;
  const [p, q] = [sines[j], cosines[j]];
  const quarterTurn = stored(Math.PI / 2);
  let phase = isZero(q) ? ZERO : quarterTurn;
  if (!isZero(p) && !isZero(q)) {
    const error = (2 * (p.error + q.error)) / (Math.abs(p.value) + Math.abs(q.value));
    phase = { value: portableMath().atan(q.value / p.value), error };
  }
  const [cos, sin] = phaseParts(1, phase);
  if (sines.every((sine, i) => i === j || isZero(minus(times(sine, sin), times(cosines[i], cos))))) {
    const outgoing = sines.map((sine, i) => plus(times(sine, cos), times(cosines[i], sin)));
    return [{ row: { ...row, bias: phase }, outgoing }];
  }
  return [
    { row, outgoing: sines },
    { row: { ...row, bias: quarterTurn }, outgoing: cosines },
  ];
}

/** With `keepDirections`, no unit is turned round where that would give the next layer biases. */
export function reduceLayer(
  { rows, activation }: RoundedLayer,
  { groups, constants }: Grouping,
  next: readonly Affine[],
  { tolerance, keepDirections }: { readonly tolerance: number; readonly keepDirections: boolean },
): ReducedLayer {
  const biases = next.map((row) => row.bias);
  const column = (unit: number): Rounded[] => next.map((row) => row.weights[unit]);
  const total = ({ members }: Group, factor: (member: Member) => Rounded): Rounded[] => {
    const result = zeros(next.length);
    for (const member of members) accumulate(result, factor(member), column(member.unit));
    if (members.length === 1) return result;
    // Where the terms cancel, their last places are noise in the sum: 1.001 − 1 is written as 0.001.
    return result.map(({ value, error }, j) => {
      const size = sum(members.map((member) => Math.abs(factor(member).value * next[j].weights[member.unit].value)));
      return { value: size > CANCELLING * Math.abs(value) ? shortest(value, ONE_OPERATION * size) : value, error };
    });
  };
  const matters = ({ members }: Group, outgoing: readonly Rounded[]): boolean =>
    outgoing.some((weight) => !isZero(weight, tolerance * members.length));
  for (const { unit, output } of constants) accumulate(biases, output, column(unit));

  const merged = (group: Group): Unit[] => {
    if (activation === "sin") {
      // Phases are taken from the first member's, so that weights which cancel leave a shared phase as it is.
      const [first] = group.members;
      const base = first.sign * rows[first.unit].bias.value;
      const [p, q] = [0, 1].map((k) =>
        total(group, ({ unit, sign }) => phaseParts(sign, minus(rows[unit].bias, exactly(sign * base)))[k]),
      );
      const [cos, sin] = phaseParts(1, exactly(base));
      return sinusoids(
        group.row,
        p.map((_, j) => minus(times(p[j], cos), times(q[j], sin))),
        p.map((_, j) => plus(times(p[j], sin), times(q[j], cos))),
      );
    }
    const facing = activation === "sigmoid" && keepDirections ? group.members[0].sign : 1;
    if (activation === "sigmoid") {
      // σ(−z) = 1 − σ(z)
      accumulate(
        biases,
        ONE,
        total(group, ({ sign }) => (sign === facing ? ZERO : ONE)),
      );
    }
    return [{ row: scaled(group.row, exactly(facing)), outgoing: total(group, ({ sign }) => exactly(sign * facing)) }];
  };
  const hyperplane = (group: Group): Hyperplane => {
    const outgoing = total(group, ({ scale }) => scale);
    const backward = total(group, ({ sign, scale }) => (sign < 0 ? scale : ZERO));
    if (matters(group, outgoing)) return { row: group.row, outgoing, backward };
    const none = zeros(next.length);
    return { row: group.row, outgoing: none, backward: matters(group, backward) ? backward : none };
  };

  const slope = REVERSAL_SLOPE[activation];
  const { units, leftOver, fewest } =
    slope === undefined
      ? {
          units: groups.flatMap((group) => merged(group).filter((unit) => matters(group, unit.outgoing))),
          leftOver: [],
          fewest: activation !== "elu" && (activation !== "sin" || next.length === 1),
        }
      : arrange(groups.map(hyperplane), keepDirections);
  for (const { row, outgoing } of leftOver) accumulate(biases, times(stored(slope!), row.bias), outgoing);
  return {
    rows: units.map((unit) => unit.row),
    next: biases.map((bias, j) => ({ weights: units.map((unit) => unit.outgoing[j]), bias })),
    fewest,
  };
}
