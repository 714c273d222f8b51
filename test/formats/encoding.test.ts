import { create, toBinary } from "@bufbuild/protobuf";
import { ModelProtoSchema } from "onnx-buf";
import { env, InferenceSession, Tensor } from "onnxruntime-web";
import { describe, expect, test } from "vitest";
import { JAVASCRIPT } from "../../src/formats/write/javascript.ts";
import { convert, parseNetwork, readNetwork } from "../../src/index.ts";
import { withAccuracy } from "../../src/model/accuracy.ts";
import { ENCODED_CASES, encodedAs, LINEAR, LOG, powerLaw } from "../support/encoded.ts";
import { expected } from "../support/exports.ts";
import { layer, networkOf, spaced } from "../support/networks.ts";

env.wasm.numThreads = 1;

const loaded = async (code) =>
  (await import(`data:text/javascript;base64,${Buffer.from(code).toString("base64")}`)).network;

describe.each(ENCODED_CASES)("$name", ({ network, points }) => {
  const wanted = expected(network, points);

  test("runs as JavaScript, with its scaling folded in or not", async () => {
    const unfolded = JAVASCRIPT.write({ network, precision: "float64", name: "network", header: [] });
    for (const code of [(await convert(network, "js")).content, unfolded]) {
      const run = await loaded(code);
      expect(points.map((point) => run(...point))).toBeAllclose(wanted, { relative: 1e-12 });
    }
  });

  test.each([false, true])("runs in ONNX Runtime, with float32 %s", async (float32) => {
    const { content, precision } = await convert(network, "onnx", { float32 });
    const session = await InferenceSession.create(content);
    const input = new Tensor(precision, points.flat(), [points.length, points[0].length]);
    expect((await session.run({ input })).output.data).toBeAllclose(wanted, { relative: float32 ? 1e-4 : 1e-12 });
  });

  test("reads back from ONNX and JSON", async () => {
    const read = await readNetwork((await convert(network, "onnx")).content);
    expect([read.version, read.encoding]).toEqual([2, network.encoding]);
    expect(read.layers.map((one) => one.activation)).toEqual(network.layers.map((one) => one.activation));
    expect(expected(read, points)).toBeAllclose(wanted, { relative: 1e-12 });
    expect(parseNetwork((await convert(network, "json")).content)).toEqual(network);
  });

  test("is refused by safetensors", async () => {
    await expect(convert(network, "safetensors")).rejects.toThrow(
      /log scale.*(input "log"|output "exp").*ONNX.*--log none/,
    );
  });
});

test("the header names the log scales", async () => {
  const { header } = await convert(ENCODED_CASES[2].network, "c");
  expect(header.slice(3, 7)).toEqual([
    'Input "x2": from 0.000001 to 1000000, on a log scale (above 0)',
    'Input "flow (l/s)": from -3 to 5',
    'Input "p": from -1000000 to -0.000001, on a log scale (below 0)',
    'Output "exp"',
  ]);
  const unnamed = await convert(encodedAs(networkOf(layer([[1]])), [LINEAR], [LOG]), "py");
  expect(unnamed.header.at(-1)).toBe('Output "y", on a log scale (above 0)');
});

test("a large offset is subtracted from the logarithm", async () => {
  const network = {
    ...encodedAs(networkOf(layer([[0.7]], "tanh", [0.1])), [LOG], [LINEAR]),
    scaling: { inputMean: [Math.log(1e100)], inputScale: [1e-3], outputMean: [0], outputScale: [1] },
  };
  const run = await loaded((await convert(network, "js")).content);
  const points = spaced(0.998e100, 1.002e100, 30).map((t) => [t]);
  expect(points.map(([t]) => run(t))).toBeAllclose(expected(network, points), { absolute: 1e-15 });
});

test.each([
  [powerLaw(0.1, 1, [1e-40, 1]), {}, /"x" is on a log scale and reaches 1e-40/],
  [powerLaw(0.1, 1, [1, 1e39]), {}, /"x" is on a log scale and reaches 1e39/],
  [powerLaw(-8, 1, [1, 1e5]), {}, /"y" is on a log scale and reaches 1e-40/],
  [powerLaw(8, 1, [1, 1e5]), {}, /"y" is on a log scale and reaches 1e40/],
  [powerLaw(1, 1, [1, 2]), { domain: "0:1" }, /input "x" is on a log scale.*above 0/],
])("refuses what float32 or a log scale cannot hold (%#)", async (network, options, message) => {
  await expect(convert(network, "glsl", options)).rejects.toThrow(message);
});

describe("the stated error", () => {
  /** A proof never gives less than the truth, and closes to 1%. */
  const boundOf = (truth) => expect.toSatisfy((stated) => stated >= truth && stated <= 1.01 * truth);
  const saved = (network, figures) =>
    withAccuracy(network, { nrmse: 0, maxError: 0, deviations: [1], measuredOn: "unseen points", ...figures });

  test("is in the user's units, with a uniform NRMSE", async () => {
    // The error is x/100, whose root mean square on 0:1 is 1/(100√3), and x has a deviation of 1/√12.
    const { error, header } = await convert(powerLaw(1, 1.01, [1e-9, 1], "x"), "c");
    expect(error.nrmse).toBeAllclose(0.02, { relative: 1e-6 });
    expect([error.maxError, error.relativeError]).toEqual([boundOf(0.01), boundOf(0.01)]);
    expect(header[1]).toMatch(/largest 0.01(01)? \(absolute\) and 0.01(01)? \(relative\)/);
  });

  test("covers every decade of a log input", async () => {
    const network = powerLaw(1, 1, [1e-9, 1], "x*(1 + exp(-(log(x) + 15)^2))");
    expect((await convert(network, "c")).error.relativeError).toEqual(boundOf(0.5));
  });

  test("covers the corners, but for those where the formula has no value", async () => {
    const domain = [0, 1, 2].map(() => [0, 1]);
    const zero = (formula) => ({
      ...networkOf(layer([[0, 0, 0]])),
      fittedTo: { inputs: ["x", "y", "z"], outputs: ["f"], domain, formula },
    });
    expect((await convert(zero("(x*y*(1 - z))^40"), "c")).error.maxError).toEqual(boundOf(1));
    expect((await convert(zero("sin(x)/x"), "c")).error.maxError).toBeAllclose(1, { relative: 1e-6 });
    await expect(convert(zero("sqrt(x - 0.5)"), "c")).rejects.toThrow(/is not finite at x = /);
  });

  test("has no relative figure for a target that crosses 0", async () => {
    expect((await convert(powerLaw(1, 1, [1, 3], "x - 1.9"), "c")).error.relativeError).toBeUndefined();
  });

  test.each([false, true])("finds what the samples miss, with float32 %s", async (float32) => {
    const spiked = powerLaw(1, 1, [1, 2], "x + 0.3*exp(-((x - 1.23456789)*1e7)^2)");
    const { error } = await convert(saved(spiked, { nrmse: 1.06e-4 }), "c", { float32 });
    expect(error).toMatchObject({ proven: true, maxError: boundOf(0.3), relativeError: boundOf(0.3 / 1.53456789) });
    expect(error.nrmse).toBeAllclose(1.06e-4, { absolute: float32 ? 1e-6 : 1e-14 });
  });

  test("sees the rounding on a unit that is too steep for even points", async () => {
    const step = networkOf(layer([[1e6]], "tanh", [-1234567.89]));
    // Near 1.2, float32 rounds an input by up to 6e-8, which the unit multiplies by a million.
    expect((await convert(step, "c", { float32: true, domain: "1:2" })).error.maxError).toBeGreaterThan(0.01);
  });

  test.each(["x^2", undefined])("holds float32 to a relative tolerance, with the formula %s", async (formula) => {
    // The exponent reaches 69, where float32 is spaced 8e-6 apart.
    const within = (relativeError) =>
      saved(powerLaw(2, 1, [1, 1e15], formula), { relativeError: 1e-14, tolerance: { relativeError } });
    const { error } = await convert(within(1e-4), "c", { float32: true });
    // A logarithm near 35 that is 4 ulp off, doubled, and then 4 ulp in the exponential.
    expect(error.relativeError).toBeAllclose(2 * 4 * 2 ** -18 + 4 * 2 ** -23, { relative: 0.05 });
    await expect(convert(within(1e-6), "c", { float32: true })).rejects.toThrow(/relative error can rise.*of 1e-6/);
  });
});

describe("reading ONNX", () => {
  const node = (opType, input, output, axis) => ({
    opType,
    input: input.split(" "),
    output: output.split(" "),
    attribute: axis ? [{ name: "axis", i: axis }] : [],
  });
  const tensor = (name, dims, doubleData) => ({ name, dims: dims.map(BigInt), dataType: 11, doubleData });
  const read = (...nodes) => {
    const type = { value: { case: "tensorType" as const, value: { elemType: 11 } } };
    const initializer = [
      tensor("B", [2, 2], [1, 2, 3, 4]),
      tensor("C", [], [1]),
      { name: "even", dims: [2n], dataType: 7, int64Data: [1n, 1n] },
      { name: "wide", dims: [2n], dataType: 7, int64Data: [1n, 1n << 40n] },
    ];
    const graph = { node: nodes, initializer, input: [{ name: "x", type }], output: [{ name: "y" }] };
    return readNetwork(toBinary(ModelProtoSchema, create(ModelProtoSchema, { graph })));
  };
  const parts = (widths, joined, axis = -1n) => [
    node("Split", `x ${widths}`, "a b", axis),
    node("Log", "a", "c"),
    node("Concat", joined, "d", axis),
    node("MatMul", "d B", "y"),
  ];

  test("takes a logarithm of some columns", async () => {
    expect((await read(...parts("even", "c b"))).encoding).toEqual({
      inputs: [LOG, LINEAR],
      outputs: [LINEAR, LINEAR],
    });
  });

  test.each([
    [[node("Add", "x C", "a"), node("Log", "a", "b"), node("MatMul", "b B", "y")], /Log must come first/],
    [[node("Log", "x", "a"), node("Log", "a", "b"), node("MatMul", "b B", "y")], /Log must come first/],
    [[node("MatMul", "x B", "a"), node("Log", "a", "y")], /Log must come first/],
    [[node("Exp", "x", "a"), node("MatMul", "a B", "y")], /Exp must come last/],
    [[node("MatMul", "x B", "a"), node("Exp", "a", "b"), node("Add", "b C", "y")], /Exp must come last/],
    [parts("even", "b c"), /in order/],
    [parts("even", "c b", 1n), /axis -1/],
    [parts("wide", "c b"), /must join 2 columns/],
  ])("refuses other uses of Log and Exp (%#)", async (nodes, message) => {
    await expect(read(...nodes)).rejects.toThrow(message);
  });
});
