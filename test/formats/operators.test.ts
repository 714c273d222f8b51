// Operators mean what a file's operator set says. The expected outputs are ONNX Runtime's, in float32, at six.csv.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { convert, predictTable, readNetwork, readTable } from "../../src/index.ts";

const file = (name) => readFileSync(new URL(`../faults/${name}`, import.meta.url));

test.each(Object.entries(JSON.parse(file("onnx-runtime.json"))))("%s.onnx", async (name, { outputs, labels }) => {
  const got = predictTable(await readNetwork(file(`${name}.onnx`)), await readTable(file("six.csv")));
  // One output stands for two classes.
  const both = got.outputs.map((row) => (row.length === 1 ? [1 - row[0], row[0]] : row));
  expect(both).toBeAllclose(outputs, { ofLargest: 2e-5 });
  expect(labels && got.labels).toEqual(labels);
});

test("before operator set 13, a softmax over an early axis spans the rows", async () => {
  await expect(readNetwork(file("softmax11.onnx"))).rejects.toThrow(/"Softmax" mixes rows/);
});

test.each([
  ["glsl", "gl"],
  ["c", "lgamma_r"],
  ["c", "printf"],
  ["h", "strlen"],
  ["c", "sqrtf128"],
])("%s code cannot be named %s", async (format, name) => {
  await expect(convert(JSON.parse(file("softplus.json")), format, { name, domain: [-1, 1] })).rejects.toThrow("--name");
});

test.each(["torque", "strain", "membrane", "isotherm"])("C code may be named %s", async (name) => {
  expect((await convert(JSON.parse(file("softplus.json")), "c", { name })).content).toContain(`double ${name}(`);
});
