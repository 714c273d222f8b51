// `sloppynet/core`: the low-level calls alone, for a page that should not carry the rest.

export {
  curvatureOperator,
  eigen,
  eigenvalues,
  gaussNewton,
  gaussNewtonSpectrum,
  gradient,
  hessian,
  jacobian,
  predict,
} from "./api/primitives.ts";
export { ACTIVATIONS } from "./model/activation.ts";
export { dataset } from "./model/dataset.ts";
export { DivergenceError, InputError } from "./model/errors.ts";
export { LIMITS } from "./model/limits.ts";
export { flatten, flops, parameterCount, withParameters } from "./model/network.ts";
export { parseNetwork } from "./model/parse-network.ts";
export { foldScaling, nonzeroCount } from "./model/scaling.ts";

export type { Eigensystem } from "./engine/eigen.ts";
export type { Gradient } from "./engine/passes.ts";
export type { Spectrum } from "./geometry/spectrum.ts";
export type { Activation } from "./model/activation.ts";
export type { CurvatureOperator, InputsLike, LossOptions, SamplesLike } from "./api/primitives.ts";
export type { Dataset, DatasetLike } from "./model/dataset.ts";
export type { Matrix, MatrixLike } from "./model/matrix.ts";
export type { FittedTo, Layer, Network, Scaling } from "./model/network.ts";
