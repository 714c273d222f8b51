import { describe, expect, test } from "vitest";
import { decoded, encoded } from "../../src/engine/encode.ts";
import {
  analyze,
  bound,
  compare,
  convert,
  foldScaling,
  gradient,
  parseNetwork,
  path,
  predict,
  randomEquivalent,
  reduce,
} from "../../src/index.ts";
import { toMatrix, toRows } from "../../src/model/matrix.ts";
import { slicePoints } from "../../src/target/points.ts";
import { BY_INDEX, BY_TEXT, categorical, INNER, MATERIALS, MIXED, ONE_HOT, WANTED } from "../support/categorical.ts";
import { encodedAs, LINEAR } from "../support/encoded.ts";
import { layer, networkOf } from "../support/networks.ts";

const CLOSE = { ofLargest: 1e-13 };
const withInputs = (...inputs) => ({ ...MIXED, encoding: { ...MIXED.encoding, inputs } });
const [, ...OTHERS] = MIXED.encoding.inputs;

describe("a categorical input", () => {
  test("becomes an indicator for each level after the first, and comes back", () => {
    const inner = encoded(MIXED.encoding.inputs, toMatrix(BY_INDEX, "x"));
    expect(toRows(inner)).toBeAllclose(ONE_HOT, CLOSE);
    expect(toRows(decoded(MIXED.encoding.inputs, inner))).toBeAllclose(BY_INDEX, CLOSE);
  });

  test.each([
    [withInputs(categorical(["a"]), ...OTHERS), /two or more/],
    [withInputs(categorical(["a", "b", "a"]), ...OTHERS), /all different/],
    [withInputs(categorical(["a", "b"]), ...OTHERS), /makes 4 columns.*takes 5/],
    [{ ...MIXED, encoding: { ...MIXED.encoding, outputs: [categorical(MATERIALS), LINEAR] } }, /outputs/],
    [{ ...MIXED, fittedTo: { ...MIXED.fittedTo, domain: MIXED.fittedTo.domain.with(0, [0, 1]) } }, /must be \[0, 2\]/],
  ])("is checked in a file (%#)", (network, message) => {
    expect(() => parseNetwork(network)).toThrow(message);
  });

  test("is given as text or as an index", () => {
    for (const x of [BY_TEXT, BY_INDEX]) {
      expect(predict(MIXED, x)).toBeAllclose(WANTED, CLOSE);
      const y = WANTED.map(() => [1, 2]);
      expect(gradient(MIXED, { x, y }).gradient).toBeAllclose(gradient(INNER, { x: ONE_HOT, y }).gradient, CLOSE);
    }
  });

  test.each(["tin", "1", 3, -1, 0.5, true])("cannot be %j", (value) => {
    expect(() => predict(MIXED, [BY_INDEX[0], [value, 0, 1, 1]])).toThrow(
      /row 2, column 1 \("material"\).*not a level.*"steel", "oak", "glass"/,
    );
  });

  test("takes only real levels on a slice", () => {
    const lines = slicePoints(MIXED.fittedTo.domain, MIXED.encoding).map(toRows);
    expect(lines[0].map((row) => row.slice(0, 2))).toEqual([
      [0, 0],
      [1, 0],
      [2, 0],
    ]);
    expect(new Set(lines[3].flatMap((row) => row.slice(0, 2)))).toEqual(new Set([0]));
  });

  test("is refused by name where it has no meaning", async () => {
    await expect(analyze(MIXED, "a+b+c+d")).rejects.toThrow(/"material" is categorical.*table/);
    await expect(bound(MIXED, MIXED)).rejects.toThrow(/"material" is categorical/);
    await expect(convert(MIXED, "safetensors")).rejects.toThrow(/"material" is categorical.*ONNX/);
    await expect(convert(MIXED, "c", { domain: "1:2" })).rejects.toThrow(/"material" is categorical.*0:2/);
    await expect(compare(MIXED, withInputs(categorical(MATERIALS.toReversed()), ...OTHERS))).rejects.toThrow(
      /"material".*same order/,
    );
  });
});

describe("equivalence with levels", () => {
  test("rewriting keeps the function, and claims no fewest units", async () => {
    const reduction = reduce(MIXED);
    expect(reduction).toMatchObject({ exact: false, fibreSize: null });
    for (const network of [reduction.network, foldScaling(MIXED), randomEquivalent(MIXED, 3)]) {
      expect(predict(network, BY_TEXT)).toBeAllclose(WANTED, CLOSE);
      expect((await compare(MIXED, network)).verdict).toBe("equivalent");
    }
  });

  // tanh(w·d)/tanh(w) is d at 0 and 1, whatever w is.
  const step = (w) =>
    encodedAs(
      networkOf(layer([[w]], "tanh"), layer([[1 / Math.tanh(w)]], "identity")),
      [categorical(["no", "yes"])],
      [LINEAR],
    );
  const stepPlusCurve = (w) =>
    encodedAs(
      networkOf(
        layer(
          [
            [w, 0],
            [0, 1],
          ],
          "tanh",
        ),
        layer([[1 / Math.tanh(w), 1]], "identity"),
      ),
      [categorical(["no", "yes"]), LINEAR],
      [LINEAR],
    );

  test("networks that agree at every level are not different", async () => {
    expect((await compare(step(1), step(3))).verdict).toBe("equivalent");
    expect((await compare(stepPlusCurve(1), stepPlusCurve(3))).verdict).toBe("unknown");
    expect(await path(step(1), step(3))).toMatchObject({
      waypoints: [],
      reason: expect.stringMatching(/only at the levels/),
    });
  });

  test.each([0, 17, 29])("a gap at level %i alone is found there", async (level) => {
    const levels = Array.from({ length: 30 }, (_, k) => `level ${k}`);
    const row = [...levels.slice(1).map((_, k) => (level === 0 ? -1 : Number(k + 1 === level))), 0];
    const bump = (height) =>
      encodedAs(
        networkOf(layer([row], "relu", [Number(level === 0)]), layer([[height]], "identity")),
        [categorical(levels), LINEAR],
        [LINEAR],
      );
    expect(await compare(bump(1), bump(2))).toMatchObject({
      verdict: "different",
      witness: [level, expect.any(Number)],
      a: [1],
      b: [2],
    });
  });
});
