import { readFileSync } from "node:fs";
import { create, toBinary } from "@bufbuild/protobuf";
import { ModelProtoSchema } from "onnx-buf";
import { expect, test } from "vitest";
import { analyze, predict, readNetwork, readTable } from "../../src/index.ts";

const read = (path) => readFileSync(new URL(path, import.meta.url));

// The outputs are ONNX Runtime's, in float32.
test.each<{ model: string; inputs: number[][]; outputs: number[][] }>(
  JSON.parse(read("spellings/spellings.json").toString()),
)("$name", async ({ model, inputs, outputs }) => {
  const network = await readNetwork(Buffer.from(model, "base64"));
  expect(predict(network, inputs)).toBeAllclose(outputs, { ofLargest: 1e-6 });
  expect(network.sharedWeights).toBeUndefined();
});

test("a view before the first layer leaves the spectrum as PyTorch has it", async () => {
  const analysis = await analyze(
    await readNetwork(read("../faults/h-view.onnx")),
    await readTable(read("../faults/xy.csv")),
  );
  expect(Math.max(...analysis.hessian.eigenvalues)).toBeCloseTo(3.8207, 4);
});

test("dense layers are read from convolutions, as MATLAB writes them", async () => {
  const [[output]] = predict(await readNetwork(read("../faults/conv-dense.onnx")), [[1, 1, 1]]);
  expect(output).toBeCloseTo(0.169642, 6);
});

test("fc1, fc2 and out have one order", async () => {
  const activations = ["tanh", "tanh", "identity"];
  const network = await readNetwork(read("../faults/fc1_fc2_out.safetensors"), { activations });
  expect(predict(network, [[0.5, 0.5, 0.5]])[0][0]).toBeCloseTo(-0.1108395, 7);
});

const node = (opType, input, output, ...attribute) => ({
  opType,
  input: input.split(" "),
  output: [output],
  attribute,
});
const ints = (name, ...values) => ({ name, ints: values.map(BigInt) });
const list = (output, ...values) => node("Constant", "", output, ints("value_ints", ...values));
const tensor = (name, dims, doubleData) => ({ name, dims: dims.map(BigInt), dataType: 11, doubleData });
function onnx(shape, nodes) {
  const dim = shape.map((n) => (n === "any" ? {} : { value: { case: "dimValue", value: BigInt(n) } }));
  const type = { value: { case: "tensorType" as const, value: { elemType: 11, shape: { dim } } } };
  const initializer = [
    tensor("W", [2, 2], [1, 2, 3, 4]),
    tensor("K", [1, 1, 2], [1, 2]),
    tensor("P", [2, 2, 1], [1, 2, 3, 4]),
    tensor("c", [2, 1], [10, 20]),
    { name: "yes", dataType: 9, int32Data: [1] },
  ];
  const graph = { node: nodes, initializer, input: [{ name: "x", type }], output: [{ name: "y" }] };
  return toBinary(ModelProtoSchema, create(ModelProtoSchema, { graph }));
}
const [transA, transB] = ["transA", "transB"].map((name) => ({ name, i: 1n }));

test.each([
  [[2, "any"], node("Gemm", "W x c", "y"), [11, 23]],
  [[2, "any"], node("Gemm", "W x c", "y", transA), [11, 22]],
  [["any", 2], node("Gemm", "W x c", "y", transB), [11, 23]],
  [["any", 2], node("Gemm", "W x c", "y", transA, transB), [11, 22]],
  [[2, "any"], node("Gemm", "x W", "y", transA), [1, 2]],
  [[2, "any"], node("Gemm", "x W", "y", transA, transB), [1, 3]],
])("Gemm is read with any transposition (%#)", async (shape, gemm, outputs) => {
  expect(predict(await readNetwork(onnx(shape, [gemm])), [[1, 0]])).toEqual([outputs]);
});

const layer = node("MatMul", "x W", "h");
test.each([
  [["any", 2], [node("Gemm", "x W", "y", transA)], /"Gemm" mixes rows/],
  [
    ["any", 2],
    [layer, list("s", 2, -1), node("Reshape", "h s", "r"), node("MatMul", "W r", "y")],
    /"Reshape" mixes rows/,
  ],
  [[4, 1], [list("s", -1, 2), node("Reshape", "x s", "r"), node("MatMul", "r W", "y")], /"MatMul" mixes rows/],
  [["any", 4], [list("s", -1, 2), node("Reshape", "x s", "r"), node("MatMul", "r W", "y")], /"Reshape" mixes rows/],
  [
    ["any", 2],
    [layer, node("Transpose", "h", "t"), list("s", -1, 2), node("Reshape", "t s", "y")],
    /"Reshape" mixes rows/,
  ],
  [
    ["any", 2],
    [layer, node("Transpose", "h", "t"), list("s", -1), node("Reshape", "t s", "y")],
    /"Reshape" mixes rows/,
  ],
  [["any", 4], [list("s", 0, 2, 2), node("Reshape", "x s", "r"), node("MatMul", "r W", "y")], /part of a sample/],
  [[2, 2], [layer, node("Add", "h c", "y")], /"c" has shape/],
  [["any", 1, 3], [node("Conv", "x K", "y")], /real convolution.*slides/],
  [["any", 2, 3], [node("Conv", "x P", "y")], /real convolution.*slides/],
  [["any", 1, 2], [node("Conv", "x K", "y", ints("pads", 1, 1))], /real convolution.*pads/],
  [["any", 2], [layer, node("Dropout", "h  yes", "y")], /training mode/],
  [["any", 2], [layer, node("Flatten", "x", "f"), node("Add", "h f", "y")], /skip connection/],
  [["any", 1e9], [node("MatMul", "x W", "y")], /takes 2 values/],
])("a refusal names its cause (%#)", async (shape, nodes, message) => {
  await expect(readNetwork(onnx(shape, nodes))).rejects.toThrow(message);
});

test("a kernel's numbers stay in their stored order, and a scale after a squeeze is no parameter", async () => {
  const nodes = [node("Conv", "x P", "h"), node("Squeeze", "h", "s", ints("axes", 2)), node("Neg", "s", "y")];
  expect(await readNetwork(onnx(["any", 2, 1], nodes))).toMatchObject({
    layers: [
      {
        weights: [
          [1, 2],
          [3, 4],
        ],
        biases: null,
        amplitudes: [-1, -1],
      },
    ],
  });
});

test("weights that are used again in another spelling are marked as shared", async () => {
  const again = [node("Tanh", "h", "a"), node("Transpose", "a", "t"), node("MatMul", "W t", "y")];
  expect((await readNetwork(onnx(["any", 2], [layer, ...again]))).sharedWeights).toBe(true);
});
