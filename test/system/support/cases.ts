/** The loss is (a² + b²) / 2 in the weights a and b, so the Hessian is the identity. */
export const IDENTITY_HESSIAN = {
  network: {
    format: "sloppynet/network",
    version: 1,
    layers: [{ weights: [[1], [2]], biases: null, activation: "identity" }],
  },
  data: { x: [[1]], y: [[0, 0]] },
};

export const SMALL_SWEEP = { depths: [1], widths: [3, 4], seeds: 2, effort: 0.02 };
