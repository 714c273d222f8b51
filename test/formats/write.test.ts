import { fromBinary } from "@bufbuild/protobuf";
import { transformSync } from "esbuild";
import { ModelProtoSchema } from "onnx-buf";
import { env, InferenceSession, Tensor } from "onnxruntime-web";
import { describe, expect, test } from "vitest";
import { convert, parseNetwork, spline } from "../../src/index.ts";
import { awkward, CASES, expected, FAR_POINTS, FAR_TOLERANCE, POINTS } from "../support/exports.ts";
import { layer, networkOf, spaced } from "../support/networks.ts";

env.wasm.numThreads = 1;

async function compiled(network, format = "js", options = {}) {
  const { content } = await convert(network, format, options);
  const code = format === "ts" ? transformSync(content, { loader: "ts" }).code : content;
  return (await import(`data:text/javascript;base64,${Buffer.from(code).toString("base64")}`)).network;
}

describe.each(CASES)("%s", (_, network) => {
  test.each(["js", "ts"])("runs as %s", async (format) => {
    const run = await compiled(network, format);
    expect(POINTS.map((point) => run(...point))).toBeAllclose(expected(network, POINTS), { ofLargest: 1e-13 });
    expect(FAR_POINTS.map((point) => run(...point))).toBeAllclose(expected(network, FAR_POINTS), FAR_TOLERANCE);
  });

  test.each([false, true])("runs in ONNX Runtime, with float32 %s", async (float32) => {
    const { content, precision, notes } = await convert(network, "onnx", { float32 });
    const session = await InferenceSession.create(content);
    const { output } = await session.run({ input: new Tensor(precision, POINTS.flat(), [POINTS.length, 2]) });
    expect(output.data).toBeAllclose(expected(network, POINTS), { ofLargest: precision === "float32" ? 1e-5 : 1e-13 });
    expect(notes.length).toBe(Number(precision === "float32" && !float32));
  });
});

test("safetensors has PyTorch's keys and layout", async () => {
  const network = networkOf(layer([[1], [2]], "tanh", [3, 4]), layer([[5, 6]]));
  const { content, usage } = await convert(network, "safetensors");
  const file = Buffer.from(content);
  const start = 8 + Number(file.readBigUInt64LE());
  expect(JSON.parse(file.toString("utf8", 8, start))).toMatchObject({
    __metadata__: { activations: "tanh,identity" },
    "0.weight": { dtype: "F64", shape: [2, 1], data_offsets: [0, 16] },
    "0.bias": { shape: [2], data_offsets: [16, 32] },
    "2.weight": { shape: [1, 2], data_offsets: [32, 48] },
  });
  expect([...new Float64Array(content.buffer, start)]).toEqual([1, 2, 3, 4, 5, 6]);
  expect(usage).toBe("nn.Sequential(nn.Linear(1, 2), nn.Tanh(), nn.Linear(2, 1, bias=False), nn.Identity()).double()");
});

test.each([
  ["tanh", 17n, 8n],
  ["gelu", 20n, 9n],
])("ONNX with %s has operator set %i, and that release's IR version", async (activation, version, irVersion) => {
  const { content } = await convert(awkward(activation), "onnx");
  expect(fromBinary(ModelProtoSchema, content)).toMatchObject({ irVersion, opsetImport: [{ version }] });
});

async function inOnnx(network, options, points) {
  const { content, precision } = await convert(network, "onnx", options);
  const session = await InferenceSession.create(content);
  const input = new Tensor(precision, points.flat(), [points.length, points[0].length]);
  return Array.from((await session.run({ input })).output.data);
}

test("clamped code gives, outside the domain, the value at its edge", async () => {
  const [network, points] = [
    awkward("relu"),
    [
      [-1e5, 100],
      [0, 1e5],
      [1, 95],
    ],
  ];
  const wanted = expected(network, [
    [-3, 100],
    [0, 110],
    [1, 95],
  ]);
  const run = await compiled(network, "js", { clamp: true });
  expect(points.map((point) => run(...point))).toBeAllclose(wanted, { ofLargest: 1e-13 });
  expect(await inOnnx(network, { clamp: true }, points)).toBeAllclose(wanted, { ofLargest: 1e-13 });
  expect(run(NaN, 100)).toEqual([NaN, NaN]);
});

test.each([3, 4, 5, 8, 9, 100])(
  "a spline through %i points is looked up, and is the same function everywhere",
  async (count) => {
    const table = spaced(0, 3, count).map((x) => [x, Math.sin(5 * x)]);
    const { network } = await spline(table, { tolerance: 1e-4 });
    const points = [...spaced(-1, 4, 301), ...table.map(([x]) => x)].map((x) => [x]);
    const run = await compiled(network);
    expect(String(run)).not.toContain("unit");
    expect(points.map(([x]) => run(x))).toBeAllclose(expected(network, points), { absolute: 1e-12 });
    const exact = await spline(table, { tolerance: 1e-4, float32: true });
    expect(await inOnnx(exact.network, { float32: true }, points)).toBeAllclose(expected(exact.network, points), {
      absolute: 1e-5,
    });
  },
);

test("JSON reads back unchanged", async () => {
  const network = awkward("tanh");
  expect(parseNetwork((await convert(network, "json")).content)).toEqual(network);
});

test("zero weights, and units that reach no output, are left out", async () => {
  const { content } = await convert(
    networkOf(
      layer(
        [
          [2, 0],
          [7, 7],
        ],
        "tanh",
        [0, 7],
      ),
      layer([[-3, 0]]),
    ),
    "js",
  );
  expect(content).toContain("Math.tanh(2.0 * x1);");
  expect(content).not.toContain("7");
});

test("inputs with clashing names stay apart", async () => {
  const fittedTo = {
    inputs: ["a b", "a-b"],
    outputs: ["y"],
    domain: [
      [0, 1],
      [0, 1],
    ],
  };
  expect((await compiled({ ...networkOf(layer([[1, -2]])), fittedTo }))(5, 1)).toBe(3);
});

test("a large offset costs no digits in float64, and is refused in float32", async () => {
  const network = {
    ...networkOf(layer([[0.7]], "tanh", [0.1])),
    scaling: { inputMean: [1.7e9], inputScale: [3], outputMean: [0], outputScale: [1] },
  };
  const run = await compiled(network);
  const points = spaced(1.7e9 - 5, 1.7e9 + 5, 30).map((t) => [t]);
  expect(points.map(([t]) => run(t))).toBeAllclose(expected(network, points), { absolute: 1e-15 });
  await expect(convert(network, "glsl", { domain: [1.7e9 - 5, 1.7e9 + 5] })).rejects.toThrow(/differs from float64/);
});

describe("the float32 error", () => {
  // Between 1024 and 2048, float32 rounds by up to 2⁻¹⁴.
  const shifted = (maxError, formula) => ({
    ...networkOf(layer([[1]], "identity", [1024])),
    fittedTo: { inputs: ["x"], outputs: ["y"], domain: [[0, 0.7]], formula },
    accuracy: { nrmse: 0, maxError: formula ? 0 : 1e-5, deviations: [0.2], tolerance: { maxError } },
  });

  test("is measured against the formula", async () => {
    const { error, content } = await convert(shifted(1e-4, "x + 1024"), "c", { float32: true });
    expect(error.maxError).toBeAllclose(2 ** -14, { relative: 0.01 });
    expect(content).toMatch(/formula \(the largest is proven.*largest 6\.\d+e-5/);
  });

  test("is added to a table's", async () => {
    const { error, content } = await convert(shifted(1e-4), "c", { float32: true });
    expect(error.maxError).toBeAllclose(1e-5 + 2 ** -14, { relative: 0.01 });
    expect(content).toContain("at most about");
  });

  test("may not leave the tolerance", async () => {
    await expect(convert(shifted(2e-5, "x + 1024"), "glsl")).rejects.toThrow(/over its tolerance of 2e-5/);
  });

  test("is not claimed for another domain", async () => {
    expect((await convert(shifted(1e-4), "c", { domain: "0:9" })).error).toBeNull();
  });
});

test.each([
  ["exe", {}, /Bad format/],
  ["py", { name: "lambda" }, /another --name/],
  ...["new", "class", "std", "M_PI"].map((name) => ["h", { name }, /another --name/]),
  ...["equal", "fwidth", "mat2x3", "textureLod"].map((name) => ["glsl", { name, domain: "0:1" }, /another --name/]),
  ["c", { clamp: true }, /--clamp needs a domain/],
  ["safetensors", { clamp: true, domain: "0:1" }, /leave out --clamp/],
  ["c", { name: "tanhf" }, /another --name/],
  ["js", { name: "f()" }, /name must be a letter/],
  ["js", { float32: true }, /only float64/],
  ["glsl", {}, /--domain/],
  ["c", { domain: "0:1,0:1" }, /1 input but the domain has 2/],
])("refuses %s with %j", async (format, options, message) => {
  await expect(convert(networkOf(layer([[1]])), format, options)).rejects.toThrow(message);
});
