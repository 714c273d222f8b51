import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { convert } from "../../src/index.ts";
import { BY_INDEX, BY_TEXT, MIXED, WANTED } from "../support/categorical.ts";
import { ENCODED_CASES } from "../support/encoded.ts";
import { CASES, expected, FAR_POINTS, FAR_TOLERANCE, POINTS } from "../support/exports.ts";
import { layer, networkOf, times } from "../support/networks.ts";

const folder = mkdtempSync(join(tmpdir(), "sloppynet-exports-"));
afterAll(() => rmSync(folder, { recursive: true }));

const save = (name, text) => writeFileSync(join(folder, name), text);
const run = (program, ...args) => execFileSync(program, args, { cwd: folder, encoding: "utf8" });
const ALL_POINTS = [...POINTS, ...FAR_POINTS];

function runC(source, type, points = ALL_POINTS, ...flags) {
  const calls = points.map((point) => `network(${point.join()}, y); printf("%.17g %.17g ", y[0], y[1]);`);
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

/** Compiles it as a shader, and runs it as C. The first few inputs are `integers`. */
function runGlsl(source, points, integers = 0) {
  const inputs = points[0].map((_, k) => (k < integers ? "1" : "1.0")).join();
  const main = `out vec4 colour; void main() { float y[2]; network(${inputs}, y); colour = vec4(y[0]); }`;
  for (const version of ["300 es", "330"]) {
    save("main.frag", `#version ${version}\nprecision highp float;\n${String(source)}\n${main}\n`);
    expect(run("glslangValidator", "main.frag")).not.toMatch(/ERROR|WARNING/);
  }
  const builtIns = `#include <tgmath.h>\n#define out\n#define abs fabs\n#define max fmax
    #define clamp(z, low, high) fmin(fmax(z, low), high)\n`;
  return runC(builtIns + source, "float", points, "-fsingle-precision-constant");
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
    expectFloat32(runGlsl(content, ALL_POINTS), error);
  });
});

describe.each(ENCODED_CASES)("$name", ({ network, points }) => {
  const wanted = expected(network, points);

  test("runs in Python and C", async () => {
    expect(await runPython(network, points)).toBeAllclose(wanted, { relative: 1e-12 });
    expect(runC((await convert(network, "c")).content, "double", points)).toBeAllclose(wanted, { relative: 1e-12 });
  });

  test.each(["c", "glsl"])("runs as float32 %s, with about the error that it states", async (format) => {
    const { content, error } = await convert(network, format, { float32: true });
    const values = format === "c" ? runC(content, "float", points) : runGlsl(content, points);
    expect(values).toBeAllclose(wanted, { absolute: 1.5 * error.maxError });
    expect(values).toBeAllclose(wanted, { relative: 1.5 * (error.relativeError ?? 1e-4) });
  });
});

describe("categorical inputs", () => {
  const UNKNOWN = /is not a level of material.*steel.*oak.*glass/;

  test.each(["js", "ts"])("are text or indexes in %s", async (format) => {
    const { content } = await convert(MIXED, format);
    const runWith = (points) => {
      save(
        `main.m${format}`,
        `${String(content)}\nconsole.log(JSON.stringify(${JSON.stringify(points)}.map((p) => network(...p))));`,
      );
      return JSON.parse(run(process.execPath, "--import", import.meta.resolve("tsx"), `main.m${format}`));
    };
    expect(runWith([...BY_TEXT, ...BY_INDEX])).toBeAllclose([WANTED, WANTED], { ofLargest: 1e-13 });
    for (const bad of ["tin", 0.5]) expect(() => runWith([[bad, 0, 1, 1]])).toThrow(UNKNOWN);
  });

  test("are text or indexes in Python", async () => {
    expect(await runPython(MIXED, [...BY_TEXT, ...BY_INDEX])).toBeAllclose([WANTED, WANTED], { ofLargest: 1e-13 });
    for (const bad of ["tin", 3, 0.5]) await expect(runPython(MIXED, [[bad, 0, 1, 1]])).rejects.toThrow(UNKNOWN);
  });

  test("are indexes in C, where one out of range gives NAN", async () => {
    const { content } = await convert(MIXED, "c");
    expect(content).toContain('levels 0 = "steel", 1 = "oak", 2 = "glass"');
    expect(runC(content, "double", BY_INDEX)).toBeAllclose(WANTED, { ofLargest: 1e-13 });
    expect(
      runC(content, "double", [
        [3, 0, 1, 1],
        [0, -1, 1, 1],
      ]),
    ).toEqual([NaN, NaN, NaN, NaN]);
  });

  test("are indexes in GLSL, with about the error that it states", async () => {
    const { content, error } = await convert(MIXED, "glsl");
    expect(runGlsl(content, BY_INDEX, 2)).toBeAllclose(WANTED, { absolute: 1.5 * error.maxError });
    expect(error.nrmse).toBeLessThan(1e-5);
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
