// Each public function, and the command that calls it, at a small size, a large one, and ten times that.

import type * as Library from "../../src/index.ts";
import {
  COLUMNS,
  deepNetwork,
  DOMAIN,
  FORMULA,
  randomNetwork,
  spareNetwork,
  symmetricMatrix,
  tableRows,
  tableText,
  times,
} from "./inputs.ts";

type Lib = typeof Library;

export interface Trial {
  readonly call: () => unknown;
  /** Its words are separated by spaces. */
  readonly command?: string;
  /** What the command reads. Objects are saved as JSON. */
  readonly files?: Record<string, string | object>;
}

interface Case {
  readonly name: string;
  /** What the sizes count. */
  readonly unit: string;
  readonly sizes: readonly number[];
  readonly prepare: (lib: Lib, size: number) => Trial | Promise<Trial>;
}

function each(unit: string, sizes: readonly number[], cases: Record<string, Case["prepare"]>): Case[] {
  return Object.entries(cases).map(([name, prepare]) => ({ name, unit, sizes, prepare }));
}

function samples(lib: Lib, rows: number): Library.Dataset {
  const table = tableRows(rows);
  return lib.dataset(
    table.map((row) => row.slice(0, 3)),
    table.map((row) => row[3]),
  );
}

const SMALL = deepNetwork(60);
const ON_FORMULA = `${FORMULA} --domain=${DOMAIN}`;

function onSamples(call: (lib: Lib, data: Library.Dataset) => unknown): Case["prepare"] {
  return (lib, rows) => {
    const data = samples(lib, rows);
    return { call: () => call(lib, data) };
  };
}

/** A table is read within the call, as the command must. */
function onTable(command: string, call: (lib: Lib, table: Library.Table) => unknown): Case["prepare"] {
  return (lib, rows) => {
    const text = tableText(rows);
    return {
      call: async () => call(lib, await lib.readTable(text)),
      command,
      files: { "t.csv": text, "a.json": SMALL },
    };
  };
}

/** Each call gets networks that the library has not seen, and so has to check. */
function onNetworks(
  make: (lib: Lib, size: number) => Library.Network[] | Promise<Library.Network[]>,
  call: (lib: Lib, ...networks: Library.Network[]) => unknown,
  command?: string,
): Case["prepare"] {
  return async (lib, size) => {
    const networks = await make(lib, size);
    const files = Object.fromEntries(networks.map((network, k) => [`${"ab"[k]}.json`, network]));
    return { call: () => call(lib, ...networks.map((network) => ({ ...network }))), command, files };
  };
}

const deep = (_: Lib, parameters: number): Library.Network[] => [deepNetwork(parameters)];

function withTwin(lib: Lib, network: Library.Network): Library.Network[] {
  return [network, lib.randomEquivalent(network)];
}

const hiddenFor = (parameters: number): number[] => times(2, () => Math.round(Math.sqrt(parameters) - 2));

async function fitted(lib: Lib, parameters: number): Promise<Library.Network[]> {
  const hidden = hiddenFor(parameters);
  return [(await lib.fit(FORMULA, { domain: DOMAIN, hidden, activation: "gelu", steps: 60, geometry: false })).network];
}

function converting(format: Library.ExportFormat, float32: boolean): Case["prepare"] {
  const domain = "-1:1,-1:1,-1:1";
  const command = `convert a.json --out out.${format} --force --domain=${domain}${float32 ? " --float32" : ""}`;
  return onNetworks(deep, (lib, network) => lib.convert(network, format, { float32, domain }), command);
}

function reading(format: Library.ExportFormat): Case["prepare"] {
  return async (lib, parameters) => {
    const { content } = await lib.convert(deepNetwork(parameters), format);
    return { call: () => lib.readNetwork(content as Uint8Array) };
  };
}

function sweepOf(fits: number): Library.StudyOptions {
  return { domain: DOMAIN, depths: [1], widths: [2, 4, 6], activations: ["silu"], seeds: fits / 3, shrink: false };
}

function sweepFlags(fits: number): string {
  return `${ON_FORMULA} --depths 1 --widths 2,4,6 --activations silu --seeds ${fits / 3} --no-shrink`;
}

function memoryJournal(): Library.Journal {
  const pieces: string[] = [];
  return { lines: () => pieces.flatMap((piece) => piece.split("\n")), append: (text) => void pieces.push(text) };
}

export const CASES: readonly Case[] = [
  ...each("rows", [100, 100_000, 1_000_000], {
    dataset(lib, rows) {
      const table = tableRows(rows);
      return { call: () => lib.dataset(table, table) };
    },
    predict: onSamples((lib, { x }) => lib.predict(SMALL, x)),
    gradient: onSamples((lib, data) => lib.gradient(SMALL, data)),
    jacobian: onSamples((lib, { x }) => lib.jacobian(SMALL, x)),
    hessian: onSamples((lib, data) => lib.hessian(SMALL, data)),
    gaussNewton: onSamples((lib, data) => lib.gaussNewton(SMALL, data)),
    "readTable, predictTable": onTable("predict a.json t.csv", (lib, table) => lib.predictTable(SMALL, table)),
    previewTable(lib, rows) {
      const bytes = new TextEncoder().encode(tableText(rows));
      return { call: () => lib.previewTable(bytes) };
    },
    "curvatureOperator, one product": onSamples((lib, data) =>
      lib.curvatureOperator(SMALL, data).hessian(lib.flatten(SMALL)),
    ),
    async "predictTable with a band"(lib, rows) {
      const [text, { ensemble }] = [
        tableText(rows),
        await lib.study(await lib.readTable(tableText(400)), { shrink: false }),
      ];
      return {
        call: async () => lib.predictTable(ensemble!, await lib.readTable(text), { band: 0.95 }),
        command: "predict a.json t.csv --band 0.95",
        files: { "t.csv": text, "a.json": ensemble! },
      };
    },
    writeCsv(lib, rows) {
      const table = tableRows(rows);
      return { call: () => lib.writeCsv(COLUMNS, table) };
    },
    analyze: onTable("analyze a.json t.csv", (lib, table) => lib.analyze(SMALL, table)),
    fit: onTable("fit t.csv", (lib, table) => lib.fit(table)),
  }),
  ...each("rows", [100, 3000, 30_000], {
    "study of a table": onTable("study t.csv --json", (lib, table) => lib.study(table)),
    "study of labels"(lib, rows) {
      const labelled = tableRows(rows).map((row) => [
        ...row.slice(0, 3),
        row[3] < 2 ? "low" : row[3] < 3 ? "middle" : "high",
      ]);
      const text = [COLUMNS, ...labelled].join("\n");
      return {
        call: async () => lib.study(await lib.readTable(text)),
        command: "study t.csv --json",
        files: { "t.csv": text },
      };
    },
  }),
  ...each("rows", [10, 100, 1000], {
    eigenvalues(lib, order) {
      const matrix = symmetricMatrix(order);
      return { call: () => lib.eigenvalues(matrix) };
    },
    eigen(lib, order) {
      const matrix = symmetricMatrix(order);
      return { call: () => lib.eigen(matrix) };
    },
  }),
  ...each("parameters", [30, 200, 2000], {
    "analyze a formula": onNetworks(
      deep,
      (lib, network) => lib.analyze(network, "x*y+z^2", { domain: "0:1,0:1,0:1" }),
      "analyze a.json x*y+z^2 --domain=0:1,0:1,0:1",
    ),
    "fit a formula"(lib, parameters) {
      const hidden = hiddenFor(parameters);
      const command = `fit ${ON_FORMULA} --hidden ${hidden.join()}`;
      return { call: () => lib.fit(FORMULA, { domain: DOMAIN, hidden }), command };
    },
    shrink: onNetworks(fitted, (lib, network) => lib.shrink(network, FORMULA), `shrink a.json ${FORMULA}`),
    "shrink for float32": onNetworks(
      fitted,
      (lib, network) => lib.shrink(network, FORMULA, { maxError: 1e-3, float32: true }),
      `shrink a.json ${FORMULA} --max-error 1e-3 --float32`,
    ),
    "convert, with a proof or search": onNetworks(
      fitted,
      (lib, network) => lib.convert(network, "c", { float32: true }),
      "convert a.json --out out.c --force --float32",
    ),
    bound: onNetworks(fitted, (lib, network) => lib.bound(network, FORMULA), `bound a.json ${FORMULA}`),
  }),
  ...each("parameters", [30, 10_000, 100_000], {
    parseNetwork(lib, parameters) {
      const text = JSON.stringify(deepNetwork(parameters));
      return { call: () => lib.parseNetwork(text) };
    },
    "flatten and its kin": onNetworks(deep, (lib, network) => [
      lib.withParameters(network, lib.flatten(network)),
      [lib.foldScaling, lib.nonzeroCount, lib.parameterCount, lib.flops].map((call) => call(network)),
    ]),
    "analyze, top 10": onNetworks(
      deep,
      (lib, network) => lib.analyze(network, "x*y+z^2", { domain: "0:1,0:1,0:1", top: 10 }),
      "analyze a.json x*y+z^2 --domain=0:1,0:1,0:1 --top 10",
    ),
    gaussNewtonSpectrum: onNetworks(deep, (lib, network) => lib.gaussNewtonSpectrum(network, samples(lib, 500))),
    align: onNetworks(
      (_, parameters) => [0, 1].map((seed) => deepNetwork(parameters, "relu", seed)),
      (lib, a, b) => lib.align(a, b, "x*y+z^2", { domain: "0:1,0:1,0:1" }),
      "align a.json b.json x*y+z^2 --domain=0:1,0:1,0:1",
    ),
    "convert to C in float32": converting("c", true),
    "convert to Python": converting("py", false),
    "convert to ONNX": converting("onnx", false),
    "readNetwork, ONNX": reading("onnx"),
    "readNetwork, safetensors": reading("safetensors"),
    "compare, equal": onNetworks(
      (lib, parameters) => withTwin(lib, deepNetwork(parameters, "relu")),
      (lib, a, b) => lib.compare(a, b),
      "compare a.json b.json",
    ),
    "compare, different": onNetworks(
      (_, parameters) => [0, 1].map((seed) => deepNetwork(parameters, "relu", seed)),
      (lib, a, b) => lib.compare(a, b),
      "compare a.json b.json",
    ),
  }),
  ...each("units", [10, 1000, 10_000], {
    reduce: onNetworks(
      (_, units) => [spareNetwork(units)],
      (lib, network) => lib.reduce(network),
      "reduce a.json",
    ),
    path: onNetworks(
      (lib, units) => withTwin(lib, spareNetwork(units)),
      (lib, a, b) => lib.path(a, b),
      "path a.json b.json",
    ),
    "flipUnit and its kin": onNetworks(
      (_, units) => [spareNetwork(units)],
      (lib, network) => [
        lib.swapUnits(lib.flipUnit(network, 1), 0, 1),
        lib.shiftSilentUnit(network, 0, [1, 2, 3]),
        lib.convertActivation(lib.randomEquivalent(network), "sigmoid"),
      ],
    ),
    spline: (lib, segments) => ({
      call: () => lib.spline(FORMULA, { domain: DOMAIN, tolerance: 2.5 / segments ** 2 }),
      command: `spline ${ON_FORMULA} --tolerance ${2.5 / segments ** 2}`,
    }),
    splineThrough(lib, units) {
      const points = times(units, (k) => [k, Math.sin(k)] as const);
      return { call: () => lib.splineThrough(points) };
    },
    knots: onNetworks(
      (_, units) => [randomNetwork([1, units, 1], "relu")],
      (lib, network) => lib.knots(network),
      "knots a.json",
    ),
  }),
  ...each("fits", [30, 3000, 30_000], {
    "study of a formula": (lib, fits) => ({
      call: () => lib.study(FORMULA, sweepOf(fits)),
      command: `study ${sweepFlags(fits)} --json`,
    }),
    async merge(lib, fits) {
      const journal = memoryJournal();
      await lib.studyShard(FORMULA, [1, 1], { ...sweepOf(fits), journal });
      const files = { "journal.txt": Array.from(journal.lines() as string[]).join("\n") };
      return { call: () => lib.merge([["shard", journal]]), command: "merge . --json", files };
    },
    async "parseStudy, report"(lib, fits) {
      const text = JSON.stringify(await lib.study(FORMULA, { ...sweepOf(fits), steps: 30 }));
      return {
        call: () => lib.report(lib.parseStudy(text)),
        command: "report s.json --force",
        files: { "s.json": text },
      };
    },
  }),
  ...each("rows", [100, 100_000, 1_000_000], {
    "createWorker, gradient": onSamples(async (lib, data) => {
      const worker = lib.createWorker();
      await worker.gradient(SMALL, data);
      worker.terminate();
    }),
  }),
];
