import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { convert } from "../../src/index.ts";
import { CASES, expected, FAR_POINTS, FAR_TOLERANCE, POINTS } from "../support/exports.ts";
import { layer, networkOf, times } from "../support/networks.ts";

const folder = mkdtempSync(join(tmpdir(), "sloppynet-exports-"));
afterAll(() => rmSync(folder, { recursive: true }));

const save = (name, text) => writeFileSync(join(folder, name), text);
const run = (program, ...args) => execFileSync(program, args, { cwd: folder, encoding: "utf8" });
const ALL_POINTS = [...POINTS, ...FAR_POINTS];

function runC(source, type, ...flags) {
  const calls = ALL_POINTS.map((point) => `network(${point.join()}, y); printf("%.17g %.17g ", y[0], y[1]);`);
  save("main.c", `${source}\n#include <stdio.h>\nint main(void) { ${type} y[2]; ${calls.join("\n")} }\n`);
  run("gcc", "-std=c99", "-Wall", "-Wextra", "-Werror", ...flags, "main.c", "-o", "main", "-lm");
  return run("./main").trim().split(" ").map(Number);
}

async function runPython(network, points) {
  const { content } = await convert(network, "py");
  save(
    "main.py",
    `${String(content)}\nimport json\nprint(json.dumps([network(*p) for p in ${JSON.stringify(points)}]))`,
  );
  return JSON.parse(run("python3", "main.py"));
}

function expectOutputs(values, network) {
  expect(values.slice(0, 2 * POINTS.length)).toBeAllclose(expected(network, POINTS), { ofLargest: 1e-13 });
  expect(values.slice(2 * POINTS.length)).toBeAllclose(expected(network, FAR_POINTS), FAR_TOLERANCE);
}

describe.each(CASES)("%s", (_, network) => {
  const expectFloat32 = (values, error) => {
    expect(values.slice(0, 2 * POINTS.length)).toBeAllclose(expected(network, POINTS), {
      absolute: 1.5 * error.maxError,
    });
    expect(error.nrmse).toBeLessThan(1e-5);
    expect(values.every(Number.isFinite)).toBe(true);
  };

  test("runs in Python", async () => {
    expectOutputs((await runPython(network, ALL_POINTS)).flat(), network);
  });

  test("runs in C", async () => {
    expectOutputs(runC((await convert(network, "c")).content, "double"), network);
  });

  test("runs as a float32 C header, with about the error that it states", async () => {
    const { content, error } = await convert(network, "h", { float32: true });
    expectFloat32(runC(content + content, "float"), error);
  });

  test("compiles as GLSL, and gives the right values when read as C", async () => {
    const { content, error } = await convert(network, "glsl");
    const main = "out vec4 colour; void main() { float y[2]; network(1.0, 2.0, y); colour = vec4(y[0]); }";
    for (const version of ["300 es", "330"]) {
      save("main.frag", `#version ${version}\nprecision highp float;\n${String(content)}\n${main}\n`);
      expect(run("glslangValidator", "main.frag")).not.toMatch(/ERROR|WARNING/);
    }
    const builtIns = `#include <tgmath.h>\n#define out\n#define abs fabs\n#define max fmax
      #define clamp(z, low, high) fmin(fmax(z, low), high)\n`;
    expectFloat32(runC(builtIns + content, "float", "-fsingle-precision-constant"), error);
  });
});

test("Python takes a sum of 5,000 terms", async () => {
  const network = networkOf(
    layer(
      times(5000, () => [1]),
      "relu",
    ),
    layer([times(5000, () => 2)]),
  );
  expect(await runPython(network, [[3]])).toEqual([30_000]);
});
