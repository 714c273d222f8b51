import { transformSync } from "esbuild";
import { env, InferenceSession, Tensor } from "onnxruntime-web";
import { describe, expect, test } from "vitest";
import { convert, parseNetwork } from "../../src/index.ts";
import { awkward, CASES, expected, FAR_POINTS, FAR_TOLERANCE, POINTS } from "../support/exports.ts";
import { layer, networkOf, spaced } from "../support/networks.ts";

env.wasm.numThreads = 1;

async function compiled(network, format = "js") {
  const { content } = await convert(network, format);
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
    expect(content).toMatch(/formula \(sampled\).*largest 6\.\d+e-5/);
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
  ["c", { name: "tanhf" }, /another --name/],
  ["js", { name: "f()" }, /name must be a letter/],
  ["js", { float32: true }, /only float64/],
  ["glsl", {}, /--domain/],
  ["c", { domain: "0:1,0:1" }, /1 input but the domain has 2/],
])("refuses %s with %j", async (format, options, message) => {
  await expect(convert(networkOf(layer([[1]])), format, options)).rejects.toThrow(message);
});
