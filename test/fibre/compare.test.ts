import { expect, test } from "vitest";
import { compare, foldScaling } from "../../src/index.ts";
import { forward, layer, networkOf, referenceJson, referenceNames } from "../support/networks.ts";

/** The network in other units: its inputs are divided by `into`, and its outputs multiplied by `out`. */
function inUnits(network, into, out) {
  const { layers } = structuredClone(network);
  const last = layers.at(-1);
  layers[0].weights = layers[0].weights.map((row) => row.map((weight) => weight * into));
  last.weights = last.weights.map((row) => row.map((weight) => weight * out));
  last.biases = last.biases.map((bias) => bias * out);
  return networkOf(...layers);
}

const pair = (name) => ["a.json", "b.json"].map((file) => referenceJson("equivalence", name, file));

test.each(referenceNames("equivalence"))("%s gets the reference verdict at every scale", async (name) => {
  const { equivalent } = referenceJson("equivalence", name, "expected.json");
  for (const into of [1, 1e-8, 1e8]) {
    for (const out of [1, 1e-8, 1e8]) {
      const [a, b] = pair(name).map((network) => inUnits(network, into, out));
      const result = await compare(a, b);
      expect(result.verdict).toBe(equivalent ? "equivalent" : "different");
      if (result.verdict !== "different") continue;
      const [first, second] = [forward(a, result.witness), forward(b, result.witness)];
      expect(Math.max(...first.map((y, j) => Math.abs(y - second[j])))).toBeGreaterThan(1e-11 * out);
      expect(result.a).toBeAllclose(first, { ofLargest: 1e-9 });
    }
  }
});

test("a domain restricts the question", async () => {
  const [a, b] = pair("near-relu-far-outside");
  expect((await compare(a, b, { domain: "-1:1" })).verdict).toBe("equivalent");
  expect((await compare(a, b, { domain: [-1000, 1000] })).verdict).toBe("different");
  await expect(compare(a, b, { domain: "0:1,0:1" })).rejects.toThrow(/2 ranges/);
});

test("sees through a scaling with a large offset", async () => {
  const scaling = { inputMean: [1.7e9], inputScale: [3600], outputMean: [5], outputScale: [3] };
  const at = (bias) => ({ ...networkOf(layer([[1], [-2]], "tanh", [bias, 0.3]), layer([[1, 2]])), scaling });
  expect((await compare(foldScaling(at(0.1)), at(0.1))).verdict).toBe("equivalent");
  expect((await compare(at(0.1), at(0.1 + 1e-10))).verdict).toBe("different");
});

test("decides one-input ReLU networks of different depths", async () => {
  const deep = networkOf(layer([[1]], "relu"), layer([[1]], "relu", [-1]), layer([[1]]));
  const shallow = (kink) => networkOf(layer([[1]], "relu", [-kink]), layer([[1]]));
  expect((await compare(deep, shallow(1))).verdict).toBe("equivalent");
  expect((await compare(deep, shallow(1 + 1e-9))).verdict).toBe("different");
});

test("does not guess", async () => {
  const deep = networkOf(layer([[1, 1]], "relu"), layer([[1]], "relu", [-1]), layer([[1]]));
  const shallow = networkOf(layer([[1, 1]], "relu", [-1]), layer([[1]]));
  expect((await compare(deep, shallow)).verdict).toBe("unknown");
  await expect(compare(deep, networkOf(layer([[1]])))).rejects.toThrow(/2 inputs but the second has 1/);
});
