// Models as PyTorch exports them, against PyTorch's own curvature.

import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { analyze, parseNetwork, predict, readNetwork, readTable } from "../../src/index.ts";
import { scratch } from "../support/cli.ts";

const folder = fileURLToPath(new URL("../reference/losses/", import.meta.url));
const near = (wanted, share = 1e-9) => ({ absolute: share * Math.max(...[wanted].flat(2).map(Math.abs)) });

function check(found, expected) {
  const { value, gradientNorm, hessian, gaussNewton, trace } = expected;
  const layerTraces = expected.layerTraces ?? [];
  const isWhole = hessian.length === expected.parameters;
  expect(found).toMatchObject({ parameters: expected.parameters, lossName: expected.loss });
  expect([found.hessian.complete, found.gaussNewton.complete]).toEqual([isWhole, true]);
  for (const [got, wanted] of [
    [found.loss, value],
    [found.gradientNorm, gradientNorm],
    [found.hessian.trace, trace],
  ])
    expect([got]).toBeAllclose([wanted], near(wanted));
  expect(found.hessian.eigenvalues).toBeAllclose(hessian, isWhole ? near(hessian) : { relative: 1e-6 });
  expect(found.gaussNewton.eigenvalues.slice(0, gaussNewton.length)).toBeAllclose(gaussNewton, near(gaussNewton));
  const traces = found.layers.map((layer) => layer.trace).slice(0, layerTraces.length);
  expect(traces).toBeAllclose(layerTraces, near([0, ...layerTraces]));
}

const { run } = scratch();

describe.each(readdirSync(folder))("%s", (name) => {
  const [model, data, json] = ["model.onnx", "data.csv", "expected.json"].map((file) => `${folder}${name}/${file}`);
  const expected = JSON.parse(readFileSync(json, "utf8"));
  const options = {
    ...(!name.includes("softmax") && { loss: expected.loss }),
    ...(name.startsWith("weighted") && { weights: "w" }),
  };

  test("through the library, after being saved", async () => {
    const network = parseNetwork(JSON.stringify(await readNetwork(readFileSync(model))));
    const table = await readTable(readFileSync(data));
    const found = await analyze(network, table, { ...options, density: false });
    check(found, expected);
    expect(found.foldedNorm).toBe(name === "batch-norm" || undefined);
    const x = [0, 1, 2].map((row) =>
      table.columns.slice(0, found.target.inputs.length).map(({ values }) => values[row]),
    );
    expect(predict(network, x).flat()).toBeAllclose(expected.outputs.flat(), near(expected.outputs));
  });

  test("through the command line", () => {
    const flags = Object.entries(options).map(([flag, value]) => `--${flag} ${value}`);
    const rest = name.startsWith("large") ? ["--no-density"] : [];
    const { stdout, status } = run(["analyze", model, data, "--json", ...flags, ...rest].join(" "));
    expect(status).toBe(0);
    check(JSON.parse(stdout), expected);
  });
});
