import { InferenceSession, Tensor } from "onnxruntime-web";
import { expect, test } from "vitest";
import { convert } from "../../src/index.ts";
import { BY_INDEX, MIXED, WANTED } from "../support/categorical.ts";

test("ONNX Runtime takes a level's index, and gives NaN for any other number", async () => {
  const session = await InferenceSession.create((await convert(MIXED, "onnx")).content);
  const run = async (rows) =>
    (await session.run({ input: new Tensor("float64", Float64Array.from(rows.flat()), [rows.length, 4]) })).output.data;
  expect(await run(BY_INDEX)).toBeAllclose(WANTED, { ofLargest: 1e-13 });
  for (const bad of [3, -1, 0.5]) expect([...(await run([[bad, 0, 1, 1]]))]).toEqual([NaN, NaN]);
});
