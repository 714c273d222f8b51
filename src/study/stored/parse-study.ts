// study.json. It is also the public `Study`, so the type checker holds the two together.

import * as v from "valibot";
import { ENCODING } from "../../model/encoding.ts";
import { InputError } from "../../model/errors.ts";
import { outputCount, parameterCount, userInputCount } from "../../model/network.ts";
import { parseClass } from "../../model/network-class.ts";
import { FITTED_TO, parseNetwork } from "../../model/parse-network.ts";
import { conform, fromJson, header, nonNegative, positive, whole } from "../../model/schema.ts";
import { slicePoints } from "../../target/points.ts";
import { READING } from "../../target/table/table.ts";
import type { DetailedFit, Study } from "../result.ts";
import { IDENTITY, MEASURES, numbers, SETTINGS, signed, size } from "./fields.ts";

const MOVES = ["start", "restart", "grow", "remove units", "drop layer", "remove weights"] as const;

const FIT = {
  ...IDENTITY,
  ...MEASURES,
  inClass: v.boolean(),
  determinedDirections: size,
  modelIndex: signed,
  untrainedEffectiveRank: size,
  round: v.optional(whole(1)),
  parent: v.optional(v.nullable(whole(0))),
  move: v.optional(v.picklist(["grow", "refit", "restart", "widen"])),
  crossValidated: v.optional(size),
};

const SPECTRUM = v.object({
  eigenvalues: numbers,
  noiseFloor: nonNegative,
  unresolved: whole(0),
  effectiveRank: size,
  singularValueRatio: size,
});
const DIRECTION = v.nullable(v.object({ eigenvalue: nonNegative, vector: numbers }));
const NETWORK = v.pipe(
  v.unknown(),
  v.transform((network) => parseNetwork(network, "A network in the study")),
);

const GEOMETRY = { hessian: SPECTRUM, gaussNewton: SPECTRUM, stiffest: DIRECTION, sloppiest: DIRECTION };
const BOUND = v.nullable(
  v.object({ lower: nonNegative, upper: size, witness: numbers, problem: v.nullable(v.string()) }),
);

const DETAILED_FIT = v.object({
  ...FIT,
  index: whole(0),
  network: NETWORK,
  history: v.array(v.tuple([whole(0), nonNegative])),
  minimum: v.optional(
    v.nullable(
      v.object({
        network: NETWORK,
        nrmse: nonNegative,
        steps: whole(0),
        decrement: nonNegative,
        hessian: SPECTRUM,
        gaussNewton: SPECTRUM,
      }),
    ),
  ),
  ...GEOMETRY,
});

const COST = { predicted: nonNegative, measured: nonNegative };
const REDUNDANCY = v.object({
  spare: whole(0),
  exact: whole(0),
  fromUnits: whole(0),
  fromSmoothness: whole(0),
  fromFewRows: whole(0),
  unexplained: whole(0),
  costsInNats: v.optional(v.literal(true)),
  units: v.array(
    v.object({
      layer: whole(0),
      unit: whole(0),
      kind: v.picklist(["saturated", "faint", "alike", "linear"]),
      takers: v.array(whole(0)),
      ...COST,
    }),
  ),
  ...COST,
  smoothnessCap: v.nullable(whole(0)),
});

const SMALLEST = v.object({
  network: NETWORK,
  hidden: FIT.hidden,
  parameters: whole(1),
  nonzero: whole(0),
  nrmse: nonNegative,
  maxError: nonNegative,
  bound: BOUND,
  crossValidated: size,
  chebyshev: v.optional(v.nullable(v.object({ degree: whole(0), coefficients: whole(0) }))),
  withinTolerance: v.boolean(),
  steps: v.array(
    v.object({ move: v.picklist(MOVES), nonzero: whole(0), parameters: whole(1), classError: nonNegative }),
  ),
  ...GEOMETRY,
});

const STUDY = v.object({
  ...header("sloppynet/study", 1, 2, 3),
  target: v.object({
    kind: v.picklist(["formula", "function", "table"]),
    name: v.string(),
    understood: v.optional(v.string()),
    ...FITTED_TO,
    encoding: v.optional(ENCODING),
    reading: v.optional(v.object(READING)),
    weights: v.optional(v.string()),
    groups: v.optional(v.string()),
    time: v.optional(v.string()),
    samples: whole(1),
    notes: v.array(v.string()),
  }),
  settings: SETTINGS,
  tolerance: positive,
  scaledTolerance: positive,
  checksum: v.optional(v.number()),
  toleranceRule: v.string(),
  indexRule: v.string(),
  notes: v.optional(v.array(v.string())),
  fits: v.pipe(v.array(v.object(FIT)), v.nonEmpty("must not be empty")),
  growth: v.optional(
    v.object({
      ending: v.picklist(["met", "budget", "stalled", "jump", "pole"]),
      place: v.optional(numbers),
      jump: v.optional(nonNegative),
      rounds: whole(0),
      closest: v.optional(v.object({ classError: nonNegative, nrmse: nonNegative })),
    }),
  ),
  classes: v.array(
    v.object({
      noise: nonNegative,
      size: whole(0),
      top: v.array(DETAILED_FIT),
      distances: v.array(numbers),
      pareto: v.array(whole(0)),
    }),
  ),
  solutions: v.object({ examined: whole(0), distinct: whole(0), largestGroup: whole(0) }),
  best: v.nullable(v.object({ ...DETAILED_FIT.entries, bound: BOUND, redundancy: v.optional(REDUNDANCY) })),
  smallest: v.nullable(SMALLEST),
  straightLine: size,
  noBetterThanMean: v.optional(v.literal(true)),
  ensemble: v.optional(
    v.pipe(
      v.unknown(),
      v.transform((members) => parseClass(members, "The class in the study")),
    ),
  ),
  importance: v.optional(
    v.array(v.object({ input: v.string(), low: nonNegative, high: nonNegative, standIn: v.optional(v.string()) })),
  ),
  preview: v.object({
    x: v.array(numbers),
    y: v.array(numbers),
    slices: v.nullable(v.array(v.array(v.array(signed)))),
    detail: v.optional(v.object({ x: numbers, y: v.array(numbers) })),
  }),
});

/** The name of the first part that does not agree with the rest. */
function inconsistency({ target, settings, fits, classes, best, smallest, preview }: Study): string | undefined {
  const { inputs, outputs, domain } = target;
  const isGrid = (rows: readonly (readonly unknown[])[], count: number, columns: number): boolean =>
    rows.length === count && rows.every((row) => row.length === columns);
  const isWhole = ({ network, stiffest, sloppiest, classError }: DetailedFit): boolean =>
    classError !== null &&
    userInputCount(network) === inputs.length &&
    outputCount(network) === outputs.length &&
    [stiffest, sloppiest].every((direction) => !direction || direction.vector.length === parameterCount(network));
  if (inputs.length === 0 || outputs.length === 0 || domain.length !== inputs.length) return "target";
  const { encoding = target } = target;
  if (encoding.inputs.length !== inputs.length || encoding.outputs.length !== outputs.length) return "target";
  const lines = slicePoints(domain);
  const checks = {
    fits:
      fits.some(({ noise }) => noise === settings.noise[0]) &&
      fits.every((fit) => !fit.inClass || (fit.modelIndex !== null && fit.classError !== null)),
    classes:
      classes.length === settings.noise.length &&
      classes.every(
        ({ top, pareto }) => top.every(isWhole) && pareto.every((place) => typeof fits[place]?.classError === "number"),
      ),
    best: !best || (best.inClass && isWhole(best)),
    smallest:
      !smallest ||
      (best !== null &&
        userInputCount(smallest.network) === inputs.length &&
        outputCount(smallest.network) === outputs.length),
    preview:
      isGrid(preview.x, preview.y.length || 1, inputs.length) &&
      isGrid(preview.y, preview.x.length, outputs.length) &&
      (!preview.detail || isGrid(preview.detail.y, preview.detail.x.length, outputs.length)) &&
      (!preview.slices || lines.every(({ rows }, k) => isGrid(preview.slices![k] ?? [], rows, outputs.length))),
  };
  return Object.entries(checks).find(([, holds]) => !holds)?.[0];
}

/** Reads study.json, as text or parsed, and checks all of it. `subject` names it in errors. */
export function parseStudy(json: unknown, subject = "The study"): Study {
  const study: Study = conform(STUDY, fromJson(json, subject), subject);
  const part = inconsistency(study);
  if (part) throw new InputError(`${subject} is damaged: "${part}" does not agree with the rest.`);
  return study;
}
