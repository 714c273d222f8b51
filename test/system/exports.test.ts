import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { convert, spline, study } from "../../src/index.ts";
import { BY_INDEX, BY_TEXT, MIXED, WANTED } from "../support/categorical.ts";
import { ENCODED_CASES } from "../support/encoded.ts";
import { CASES, expected, FAR_POINTS, FAR_TOLERANCE, POINTS } from "../support/exports.ts";
import { layer, networkOf, PLAIN_ACTIVATIONS, spaced, times } from "../support/networks.ts";

const folder = mkdtempSync(join(tmpdir(), "sloppynet-exports-"));
afterAll(() => rmSync(folder, { recursive: true }));

const save = (name, text) => writeFileSync(join(folder, name), text);
const run = (program, ...args) => execFileSync(program, args, { cwd: folder, encoding: "utf8", maxBuffer: 1e8 });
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
    save("main.frag", `#version ${version}\n${String(source)}\nprecision mediump float;\n${main}\n`);
    expect(run("glslangValidator", "main.frag")).not.toMatch(/ERROR|WARNING/);
  }
  const builtIns = `#include <tgmath.h>\n#define out\n#define highp\n#define abs fabs\n#define max fmax
    #define clamp(z, low, high) fmin(fmax(z, low), high)\n`;
  return runC(builtIns + source, "float", points, "-fsingle-precision-constant");
}

const { PYTHON } = process.env;

/** In ONNX Runtime's native build, with all its optimisations. */
function runOnnx({ content, precision }, points) {
  save("model.onnx", content);
  save("points.json", JSON.stringify(points));
  const script = `import json, numpy, onnxruntime
x = numpy.array(json.load(open("points.json")), "${precision}")
print(json.dumps(onnxruntime.InferenceSession("model.onnx").run(None, {"input": x})[0].ravel().tolist()))`;
  return JSON.parse(run(PYTHON, "-c", script));
}

function expectOutputs(values, network) {
  expect(values.slice(0, 2 * POINTS.length)).toBeAllclose(expected(network, POINTS), { ofLargest: 1e-13 });
  expect(values.slice(2 * POINTS.length)).toBeAllclose(expected(network, FAR_POINTS), FAR_TOLERANCE);
}

describe.each(CASES)("%s", (_, network) => {
  const expectFloat32 = (values, error) => {
    expect(values.slice(0, 2 * POINTS.length)).toBeAllclose(expected(network, POINTS), {
      absolute: error.maxError,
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

  test("runs as a float32 C header, within the error that it states", async () => {
    const { content, error } = await convert(network, "h", { float32: true });
    expectFloat32(runC(content + content, "float"), error);
  });

  test.skipIf(!PYTHON).each([false, true])("runs in native ONNX Runtime, with float32 %s", async (float32) => {
    const result = await convert(network, "onnx", { float32 });
    const tolerance = result.error ? { absolute: result.error.maxError } : { ofLargest: 1e-13 };
    expect(runOnnx(result, POINTS)).toBeAllclose(expected(network, POINTS), tolerance);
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

  test.skipIf(!PYTHON)("runs in native ONNX Runtime", async () => {
    expect(runOnnx(await convert(network, "onnx"), points)).toBeAllclose(wanted, { relative: 1e-12 });
    const result = await convert(network, "onnx", { float32: true });
    expect(runOnnx(result, points)).toBeAllclose(wanted, { absolute: result.error.maxError });
  });

  test.each(["c", "glsl"])("runs as float32 %s, within the error that it states", async (format) => {
    const { content, error } = await convert(network, format, { float32: true });
    const values = format === "c" ? runC(content, "float", points) : runGlsl(content, points);
    expect(values).toBeAllclose(wanted, { absolute: error.maxError });
    expect(values).toBeAllclose(wanted, { relative: error.relativeError ?? 1e-4 });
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

  test.skipIf(!PYTHON)("are indexes in native ONNX Runtime, and are not clamped", async () => {
    const result = await convert(MIXED, "onnx", { clamp: true });
    const inside = BY_INDEX.map((point) => point.map((value, k) => (k < 2 ? value : MIXED.fittedTo.domain[k][1])));
    const beyond = inside.map((point) => point.map((value, k) => (k < 2 ? value : value + 9)));
    expect(runOnnx(result, beyond)).toEqual(runOnnx(await convert(MIXED, "onnx"), inside));
  });

  test("are indexes in GLSL, within the error that it states", async () => {
    const { content, error } = await convert(MIXED, "glsl");
    expect(runGlsl(content, BY_INDEX, 2)).toBeAllclose(WANTED, { absolute: error.maxError });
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

test.skipIf(!PYTHON).each(["tanh", "sigmoid", "elu", "softplus", "gelu", "silu", "sin"])(
  "ONNX Runtime's %s is as close as the header assumes",
  async (activation) => {
    for (const end of [1, 8, 100]) {
      const result = await convert(networkOf(layer([[1]], activation)), "onnx", { float32: true, domain: [-end, end] });
      const points = spaced(-end, end, 100_000).map(Math.fround);
      const wanted = points.map(PLAIN_ACTIVATIONS[activation]);
      expect(
        runOnnx(
          result,
          points.map((x) => [x]),
        ),
      ).toBeAllclose(wanted, { absolute: result.error.maxError });
    }
  },
);

const erf = (x) => (2 * PLAIN_ACTIVATIONS.gelu(x * Math.SQRT2)) / (x * Math.SQRT2) - 1 || 0;
const bySearch = async (formula, domain, maxError) =>
  (await study(formula, { domain, maxError, float32: true })).smallest;
const bySpline = (formula, domain, tolerance) => spline(formula, { domain, tolerance, float32: true });

test.for([
  [
    "1/(1/298.15+ln(x/(1-x))/3950)-273.15",
    [0.0347, 0.9757],
    0.01,
    (x) => 1 / (1 / 298.15 + Math.log(x / (1 - x)) / 3950) - 273.15,
    bySearch,
  ],
  ["erf(x)", [0, 4], 1e-5, erf, bySearch],
  ["log2(x)", [1, 2], 1e-5, Math.log2, bySearch],
  [
    "if(x < 0.0031308, 12.92x, 1.055x^(1/2.4) - 0.055)",
    [0, 1],
    1e-4,
    (x) => (x < 0.0031308 ? 12.92 * x : 1.055 * x ** (1 / 2.4) - 0.055),
    bySearch,
  ],
  ["sqrt(x)", [0, 1], 1e-3, Math.sqrt, bySearch],
  ["exp(x)", [0, 10], 0.01, Math.exp, bySpline],
])(
  "%s, made for float32, exports at once, links without -lm, and keeps its header",
  async ([formula, domain, tolerance, truth, make], { skip }) => {
    const { network } = await make(formula, domain, tolerance);
    const [low, high] = domain;
    const shares = spaced(0, 1, 100_000).flatMap((share) => [share, share ** 8]);
    const points = shares.map((share) => Math.fround(low + share * (high - low))).filter((x) => x >= low && x <= high);
    const wanted = points.map(truth);
    const stated = ({ header }) => ({ absolute: Number(/largest is proven.*largest (\S+)/.exec(header[1])[1]) });
    const [c, onnx, glsl] = await Promise.all(
      ["h", "onnx", "glsl"].map((format) => convert(network, format, { float32: true })),
    );
    for (const result of [c, onnx, glsl]) expect(stated(result).absolute).toBeLessThanOrEqual(tolerance);
    save("points.bin", Float32Array.from(points));
    const loop =
      'FILE *file = fopen("points.bin", "rb"); for (float x; fread(&x, 4, 1, file);) printf("%.9g ", network(x));';
    save("main.c", `${String(c.content)}#include <stdio.h>\nint main(void) { ${loop} }\n`);
    for (const line of ["gcc -O0", "gcc -O2", "gcc -O3 -march=native", "g++ -O2"]) {
      run(...`${line} -Wall -Wextra -Werror main.c -o main`.split(" "));
      expect(run("./main").trim().split(" ").map(Number).map(Math.fround)).toBeAllclose(wanted, stated(c));
    }
    save(
      "main.frag",
      `#version 300 es\nprecision highp float;\n${String(glsl.content)}out vec4 colour; void main() { colour = vec4(network(1.0)); }`,
    );
    expect(run("glslangValidator", "main.frag")).not.toMatch(/ERROR|WARNING/);
    expect(await runPython(network, [[high]])).toBeAllclose([truth(high)], { absolute: tolerance });
    skip(!PYTHON, "PYTHON must have ONNX Runtime");
    expect(
      runOnnx(
        onnx,
        points.map((x) => [x]),
      ),
    ).toBeAllclose(wanted, stated(onnx));
  },
);

const fault = (name) => JSON.parse(readFileSync(new URL(`../faults/${name}`, import.meta.url), "utf8"));

// Only x86 has the x87, where FLT_EVAL_METHOD is 2. Widening every float to double is what method 1 does.
test.each([
  [0, []],
  [1, ["-Dfloat=double"]],
  ...(process.arch === "x64"
    ? [
        [2, ["-mfpmath=387"]],
        [2, ["-mfpmath=387", "-O2", "-fexcess-precision=fast"]],
      ]
    : []),
])("float32 code keeps its bound under FLT_EVAL_METHOD %d with %j", async (method, flags) => {
  const { content, error } = await convert(fault("x87.json"), "h", { float32: true });
  save("f.h", method === 1 ? content.replace(/(?<=\d)f\b/g, "") : content);
  save(
    "main.c",
    `#include "f.h"\n#undef float\n#include <math.h>\n#include <stdio.h>
    int main(void) {
      double worst = 0;
      for (volatile float x = 1000; x <= 1001.3; x = nextafterf(x, 2000))
        worst = fmax(worst, fabs((volatile float){network(x)} - (x - 1000.0) * (x - 1000.0) / 10));
      printf("%.17g", worst);
    }`,
  );
  run("gcc", "-std=c99", ...flags, "main.c", "-o", "main", "-lm");
  expect(Number(run("./main"))).toBeLessThanOrEqual(error.maxError);
});

test.each(["float32", "float64"])("no probability in %s C passes 1", async (precision) => {
  const { content } = await convert(fault("prob.json"), "c", { domain: [0, 3], float32: precision === "float32" });
  const type = precision === "float32" ? "float" : "double";
  save(
    "main.c",
    `${String(content)}\n#include <stdio.h>
    int main(void) {
      ${type} p[3], most = 0;
      for (int i = 0; i <= 300000; i++) {
        network(i / 1e5, p);
        for (int k = 0; k < 3; k++) most = p[k] > most ? p[k] : most;
      }
      printf("%.17g", most);
    }`,
  );
  run("gcc", "-std=c99", "main.c", "-o", "main", "-lm");
  expect(Number(run("./main"))).toBe(1);
});

test("no probability in Python passes 1", async () => {
  const points = spaced(0, 3, 3000).map((x) => [x]);
  expect(Math.max(...(await runPython({ ...fault("prob.json") }, points)).flat())).toBeLessThanOrEqual(1);
});
