import type { Activation } from "../../model/activation.ts";
import type { Writer } from "./format.ts";
import { layerTensors } from "./tensor.ts";

const MODULES: Record<Activation, string> = {
  identity: "nn.Identity()",
  tanh: "nn.Tanh()",
  sigmoid: "nn.Sigmoid()",
  relu: "nn.ReLU()",
  "leaky-relu": "nn.LeakyReLU()",
  elu: "nn.ELU()",
  // By default PyTorch returns z itself above 20, which float64 can tell from softplus.
  softplus: "nn.Softplus(threshold=40)",
  gelu: "nn.GELU()",
  silu: "nn.SiLU()",
  sin: 'type("Sin", (nn.Module,), {"forward": lambda self, z: z.sin()})()',
  rational: 'type("Rational", (nn.Module,), {"forward": lambda self, z: z / (1 + z * z)})()',
};

const LENGTH_BYTES = 8;

export const SAFETENSORS: Writer = {
  precisions: () => ["float64", "float32"],
  linearOnly: true,
  write({ network: { layers }, precision, header }) {
    const tensors = layers.flatMap((layer, l) => layerTensors(layer, l, precision));
    const activations = layers.map((layer) => layer.activation).join(",");
    const index: Record<string, object> = {
      __metadata__: { format: "pt", activations, description: header.join("\n") },
    };
    const dtype = precision === "float32" ? "F32" : "F64";
    let size = 0;
    for (const { name, shape, bytes } of tensors)
      index[name] = { dtype, shape, data_offsets: [size, (size += bytes.length)] };
    const text = new TextEncoder().encode(JSON.stringify(index));
    // Spaces pad the index, so that the numbers are aligned.
    let at = LENGTH_BYTES + Math.ceil(text.length / 8) * 8;
    const file = new Uint8Array(at + size).fill(0x20);
    new DataView(file.buffer).setBigUint64(0, BigInt(at - LENGTH_BYTES), true);
    file.set(text, LENGTH_BYTES);
    for (const { bytes } of tensors) {
      file.set(bytes, at);
      at += bytes.length;
    }
    return file;
  },
  usage({ network, precision }) {
    const modules = network.layers.map(
      ({ weights, biases, activation }) =>
        `nn.Linear(${weights[0].length}, ${weights.length}${biases ? "" : ", bias=False"}), ${MODULES[activation]}`,
    );
    return `nn.Sequential(${modules.join(", ")})${precision === "float64" ? ".double()" : ""}`;
  },
};
