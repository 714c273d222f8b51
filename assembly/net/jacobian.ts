import { StreamingQR } from "../linalg/qr";
import { progress, Task } from "../math/progress";
import { Integers, Matrix, Rows } from "../math/storage";
import { multiply } from "../math/vector";
import { Layer } from "./layer";
import { Network } from "./network";
import { Samples } from "./samples";

/**
 * Writes one output's derivatives for the current chunk, which needs slopes.
 * Parameter p goes to row slots[p], or nowhere if that is negative.
 */
export function jacobianRows(out: Rows, network: Network, output: i32, slots: Integers): void {
  network.backwardFromOutput(output);
  for (let layer: Layer | null = network.first; layer; layer = layer.next) {
    for (let unit = 0; unit < layer.units; unit++) {
      for (let input = 0; input < layer.fan; input++) {
        const slot = slots[layer.index(unit, input)];
        if (slot >= 0) multiply(out.row(slot), layer.delta.row(unit), layer.input.row(input), network.width);
      }
    }
  }
}

/** The whole Jacobian: row n·outputs + k holds the derivatives of output k at sample n. */
export function jacobian(network: Network, samples: Samples): Matrix {
  const count = network.parameterCount;
  const outputs = network.last.units;
  const result = new Matrix(samples.count * outputs, count, true);
  const block = Rows.zeros(count);
  const slots = Integers.range(count);
  let start = 0;
  for (let chunk = 0; chunk < samples.chunks; chunk++) {
    network.forward(samples, chunk, 1);
    const length = samples.length(chunk);
    for (let k = 0; k < outputs; k++) {
      jacobianRows(block, network, k, slots);
      for (let n = 0; n < length; n++) {
        const row = result.row((start + n) * outputs + k);
        for (let p = 0; p < count; p++) row[p] = block.row(p)[n];
      }
    }
    start += length;
  }
  return result;
}

/** The Jacobian's QR factorisation, without ever holding the Jacobian. */
export function jacobianQR(network: Network, samples: Samples): StreamingQR {
  const count = network.parameterCount;
  const qr = new StreamingQR(count, f64(samples.count) * samples.outputs);
  const block = Rows.zeros(count);
  const slots = Integers.range(count);
  for (let chunk = 0; chunk < samples.chunks; chunk++) {
    progress(Task.Samples, chunk, samples.chunks);
    network.forward(samples, chunk, 1);
    network.loss.value();
    for (let k = 0; k < network.last.units; k++) {
      jacobianRows(block, network, k, slots);
      qr.append(block, samples.length(chunk));
    }
  }
  return qr;
}
