import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { create, toBinary } from "@bufbuild/protobuf";
import * as fc from "fast-check";
import { ModelProtoSchema } from "onnx-buf";
import { expect, onTestFinished, test } from "vitest";
import { loadNetwork } from "../../src/cli/read.ts";
import { dataset, eigenvalues, hessian, InputError, predict, readNetwork } from "../../src/index.ts";

const ROOT = join(import.meta.dirname, "../reference/models");
const CASES = readdirSync(ROOT).map((name) => {
  const expected = JSON.parse(readFileSync(join(ROOT, name, "expected.json"), "utf8"));
  return { ...expected, name, path: join(ROOT, name, expected.file) };
});

test.each(CASES.filter((c) => c.expect === "import"))("$name has the reference's outputs and spectrum", async (c) => {
  const network = await loadNetwork(c.path, { activations: c.activations });
  const lines = readFileSync(join(ROOT, c.name, "data.csv"), "utf8")
    .trim()
    .split("\n");
  const rows = lines.slice(1).map((line) => line.split(",").map(Number));
  const [x, y] = [rows.map((row) => row.slice(0, c.sizes[0])), rows.map((row) => row.slice(c.sizes[0]))];
  expect(predict(network, x)).toBeAllclose(c.outputs, { ofLargest: 1e-12 });
  const spectrum = c.scaler?.unfoldedHessianEigenvalues ?? c.hessianEigenvalues;
  expect(eigenvalues(hessian(network, dataset(x, y)))).toBeAllclose(spectrum, { ofLargest: 1e-11 });
});

test.each([
  ["refuse-onnx-convolution", /"Conv".*real convolution/],
  ["refuse-onnx-gelu-tanh", /"Gelu".*tanh/],
  ["refuse-safetensors-convolution", /"0\.weight" has 4 dimensions/],
  ["safetensors-float32", /--activations/],
])("%s is refused with the cause", async (name, message) => {
  await expect(loadNetwork(CASES.find((c) => c.name === name).path, {})).rejects.toThrow(message);
});

test("a leaky ReLU keeps its own slope", async () => {
  const { layers } = await loadNetwork(CASES.find((c) => c.name === "refuse-onnx-leaky-relu-slope").path, {});
  expect(layers[0]).toMatchObject({ activation: "leaky-relu", leak: expect.closeTo(0.2, 7) });
});

const tensor = (name, dims, doubleData) => ({ name, dims: dims.map(BigInt), dataType: 11, doubleData });
const node = (opType, input, output, rest = {}) => ({ opType, input: input.split(" "), output: [output], ...rest });
const B = tensor("B", [2, 2], [1, 2, 3, 4]);
function onnx(nodes, weights = B) {
  const type = { value: { case: "tensorType" as const, value: { elemType: 11 } } };
  const initializer = [weights, tensor("C", [2], [1, 1]), tensor("D", [2], [2, 4]), tensor("column", [2, 1], [1, 2])];
  const graph = { node: nodes, initializer, input: [{ name: "x", type }], output: [{ name: "y" }] };
  return toBinary(ModelProtoSchema, create(ModelProtoSchema, { graph }));
}
const gemm = (...attribute) => [node("Gemm", "x B C", "y", { attribute })];
const afterLayer = (...nodes) => [node("MatMul", "x B", "h"), ...nodes];

test.each([
  [gemm({ name: "transB", i: 1n }), [2, 4]],
  [gemm(), [2, 3]],
  [gemm({ name: "transA", i: 1n }), [2, 3]],
  [gemm({ name: "alpha", f: 0.5 }, { name: "beta", f: 2 }), [2.5, 3]],
  [
    [node("Mul", "x D", "a"), node("Add", "a C", "b"), node("MatMul", "b B", "y")],
    [6, 10],
  ],
  [
    afterLayer(node("Sub", "D h", "a"), node("Relu", "a", "b"), node("Mul", "b D", "c"), node("Add", "c C", "y")),
    [3, 9],
  ],
  [
    afterLayer(node("Add", "h C", "a"), node("Sub", "a D", "b"), node("Div", "b D", "c"), node("Gemm", "c B C", "y")),
    [0.25, 0],
  ],
])("attributes and constant arithmetic count (%#)", async (nodes, outputs) => {
  expect(predict(await readNetwork(onnx(nodes)), [[1, 0]])).toEqual([outputs]);
});

test.each([
  [gemm({ name: "broadcast", i: 1n }), /"broadcast"/],
  [afterLayer(node("Softmax", "h", "p"), node("MatMul", "p B", "y")), /"Softmax"/],
  [afterLayer(node("Add", "h x", "y")), /"Add".*skip/],
  [afterLayer(node("Add", "h column", "y")), /"column"/],
  [afterLayer(node("Tanh", "h", "y", { domain: "custom" })), /"custom"/],
  [afterLayer(node("Tanh", "y", "y")), /wrongly connected/],
])("a graph that computes something else is refused (%#)", async (nodes, message) => {
  await expect(readNetwork(onnx(nodes))).rejects.toThrow(message);
});

function safetensors(shapes, metadata = {}) {
  const header = { __metadata__: metadata };
  let end = 0;
  for (const [name, shape] of Object.entries<number[]>(shapes))
    header[name] = { dtype: "F32", shape, data_offsets: [end, (end += 4 * shape.reduce((a, b) => a * b))] };
  const text = Buffer.from(JSON.stringify(header));
  return Buffer.concat([
    new Uint8Array(Uint32Array.of(text.length, 0).buffer),
    text,
    Buffer.alloc(Math.min(end, 1000)),
  ]);
}

test("safetensors layers are ordered, named and all accounted for", async () => {
  const shapes = { "a.weight": [1, 3], "b.weight": [3, 2] };
  const { layers } = await readNetwork(safetensors(shapes, { activations: "relu,identity" }));
  expect(layers.map(({ weights, activation }) => [weights.length, activation])).toEqual([
    [3, "relu"],
    [1, "identity"],
  ]);
  await expect(readNetwork(safetensors({ ...shapes, "c.running_mean": [3] }))).rejects.toThrow(/c\.running_mean/);
  await expect(readNetwork(safetensors({ "a.weight": [2, 2], "b.weight": [2, 2] }))).rejects.toThrow(/order/);
});

test.each([
  [{ out: [1, 4], fc2: [4, 4], fc10: [4, 4], fc1: [4, 3] }, [3, 4, 4, 4]],
  [{ dec1: [4, 2], dec2: [1, 4], enc1: [4, 3], enc2: [2, 4] }, [3, 4, 2, 4]],
  [{ head: [1, 4], middle: [4, 4], stem: [4, 3] }, [3, 4, 4]],
  [{ fc1: [5, 4], fc2: [4, 3], out: [1, 5] }, [3, 4, 5]],
])("names and shapes together give the order (%#)", async (shapes, widths) => {
  const file = safetensors(
    Object.fromEntries(Object.entries(shapes).map(([name, shape]) => [`${name}.weight`, shape])),
  );
  const { layers } = await readNetwork(file, { activations: widths.map(() => "tanh") });
  expect(layers.map(({ weights }) => weights[0].length)).toEqual(widths);
});

test.each([
  [{ "encoder.weight": [4, 3], "decoder.weight": [3, 4] }],
  [{ "fc1.weight": [4, 3], "fc2.weight": [4, 4], "extra.weight": [4, 4], "out.weight": [1, 4] }],
  [Object.fromEntries(Array.from({ length: 200 }, (_, k) => [`${"a".repeat(k + 1)}.weight`, [1, 1]]))],
])("several possible orders are refused (%#)", async (shapes) => {
  await expect(readNetwork(safetensors(shapes))).rejects.toThrow(/give the order/);
});

test("a huge tensor is refused by its shape", async () => {
  await expect(readNetwork(onnx(gemm(), tensor("B", [1e6, 1e6], [])))).rejects.toThrow(/"B" is over the limit/);
  await expect(readNetwork(safetensors({ weight: [1e6, 1e6] }))).rejects.toThrow(/"weight" is over the limit/);
});

test("external data must be present, and inside the model's folder", async () => {
  const outside = { ...B, dataLocation: 1, externalData: [{ key: "location", value: "../data" }] };
  await expect(readNetwork(onnx(gemm(), outside))).rejects.toThrow(/not in the model's folder/);
  const folder = mkdtempSync(join(tmpdir(), "sloppynet-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [source, model] = [join(ROOT, "onnx-defaults-external-data/model.onnx"), join(folder, "model.onnx")];
  cpSync(source, model);
  await expect(loadNetwork(model, {})).rejects.toThrow(/"model\.onnx\.data", which is missing/);
  symlinkSync(`${source}.data`, `${model}.data`);
  await expect(loadNetwork(model, {})).rejects.toThrow(/not a file in the model's folder/);
  expect((await readNetwork(readFileSync(join(ROOT, "onnx-defaults-small/model.onnx")))).layers).toHaveLength(2);
});

test("damaged bytes give a network or an InputError", async () => {
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 3 });
  const property = fc.property(fc.constantFrom(...CASES), edits, fc.nat(9), async (c, changes, cut) => {
    const bytes = readFileSync(c.path);
    for (const [at, value] of changes) bytes[at % bytes.length] = value;
    const damaged = cut === 0 ? bytes.subarray(0, changes[0][0] % bytes.length) : bytes;
    const outcome = await readNetwork(damaged, { activations: c.activations }).catch((error) => error);
    return outcome instanceof InputError || outcome.format === "sloppynet/network";
  });
  await expect(fc.assert(property, { seed: 1, numRuns: 3000 })).resolves.toBeUndefined();
});
