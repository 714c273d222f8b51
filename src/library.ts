// The functions of the library. Everything here is also what a worker exposes.

export { align } from "./api/align.ts";
export { analyze } from "./api/analyze.ts";
export { bound } from "./api/bound.ts";
export { compare } from "./api/compare.ts";
export { convert } from "./api/convert.ts";
export { fit } from "./api/fit.ts";
export {
  eigen,
  eigenvalues,
  gaussNewton,
  gaussNewtonSpectrum,
  gradient,
  hessian,
  jacobian,
  predict,
} from "./api/primitives.ts";
export { readModel, readNetwork } from "./api/read-network.ts";
export { reduce } from "./api/reduce.ts";
export { report } from "./api/report.ts";
export { shrink } from "./api/shrink.ts";
export { knots, spline, splineThrough } from "./api/spline.ts";
export { predictTable } from "./api/predict.ts";
export { previewTable, readTable, writeCsv } from "./api/tables.ts";
export {
  convertActivation,
  flipUnit,
  passWeight,
  randomEquivalent,
  rescaleUnit,
  shiftSilentUnit,
  swapUnits,
} from "./fibre/moves.ts";
export { path } from "./api/path.ts";
export { dataset } from "./model/dataset.ts";
export { flatten, flops, parameterCount, withParameters } from "./model/network.ts";
export { parseNetwork } from "./model/parse-network.ts";
export { foldScaling, nonzeroCount } from "./model/scaling.ts";
export { parseStudy } from "./study/stored/parse-study.ts";
export { merge, studyShard } from "./study/shards.ts";
export { study } from "./study/study.ts";
