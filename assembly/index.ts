export * from "./host";
export * from "./math/scalar";
export { CHUNK, STRIDE } from "./math/storage";
export { uniform } from "./math/random";
export { orthonormalise, recombine } from "./linalg/basis";
export { allFinite, firstAsymmetry } from "./linalg/checks";
export { gaussRule } from "./linalg/gauss-rule";
export { jacobiEigen } from "./linalg/jacobi";
export { symmetricEigenvalues } from "./linalg/tridiagonal";
export { gaussNewtonGram } from "./net/gram";
export { curvatureMatrix } from "./net/hessian";
export { jacobian } from "./net/jacobian";

// Exported only so that they stay real calls: V8 moves to optimised code between calls, never inside one.
export { measureFour, rotateFour } from "./linalg/rotations";
export { sweepQL } from "./linalg/tridiagonal";
export { updateAndMultiply } from "./linalg/tridiagonalise";
