import { join } from "node:path";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import * as inNode from "../../src/index.ts";
import { launchChromium, openPage, serve } from "./support/browser.ts";
import { IDENTITY_HESSIAN, SMALL_SWEEP } from "./support/cases.ts";
import { ROOT } from "./support/project.ts";

declare const lib: typeof inNode;

const files = {
  "index.html": '<!doctype html><script type="module" src="page.js"></script>',
  "page.js": 'import * as lib from "./index.js"; globalThis.lib = lib;',
};
const SINE = { ...SMALL_SWEEP, domain: "-pi:pi" };

let browser: Browser;
beforeAll(async () => void (browser = await launchChromium()));
afterAll(() => browser?.close());

const open = async (headers = {}) => openPage(browser, await serve(join(ROOT, "dist/browser"), { files, headers }));

describe("a seeded study gives Node's JSON", () => {
  test.each([0, 2])("of a formula with noise, on %i workers", async (workers) => {
    const formula = "sin(x) * exp(-x^2 / 9) + ln(x + 5)^1.5";
    const options = { ...SINE, activations: inNode.ACTIVATIONS, noise: [0, 0.05], seed: 7, samples: 64 };
    const expected = await inNode.study(formula, options);
    expect(expected.best).not.toBeNull();
    const page = await open();
    const json = await page.evaluate(async (job) => JSON.stringify(await lib.study(job.formula, job.options)), {
      formula,
      options: { ...options, workers },
    });
    expect(json).toBe(JSON.stringify(expected));
  });

  test("of a table", async () => {
    const rows = Array.from({ length: 40 }, (_, k) => [k, (k * 7) % 11, (k * k) / 50 + ((k * 7) % 11) + (k % 3) / 5]);
    const csv = ["speed,load,wear", ...rows.map((row) => row.join())].join("\n");
    const options = { ...SMALL_SWEEP, seed: 3 };
    const expected = await inNode.study(await inNode.readTable(csv), options);
    expect(expected.best).not.toBeNull();
    const page = await open();
    const json = await page.evaluate(
      async (job) => JSON.stringify(await lib.study(await lib.readTable(job.csv), job.options)),
      { csv, options },
    );
    expect(json).toBe(JSON.stringify(expected));
  });
});

describe("createWorker", () => {
  test("answers a call made in the same tick", async () => {
    const page = await open();
    const values = await page.evaluate(async ({ network, data }) => {
      const worker = lib.createWorker();
      return [...(await worker.eigenvalues(await worker.hessian(network as never, data)))];
    }, IDENTITY_HESSIAN);
    expect(values).toEqual([1, 1]);
  });

  test("reports the progress of a study", async () => {
    const page = await open();
    const reports = await page.evaluateHandle(() => [] as inNode.Progress[]);
    const json = await reports.evaluate(async (seen, options) => {
      const onProgress = (progress: inNode.Progress) => void seen.push(progress);
      return JSON.stringify(await lib.createWorker().study("sin(x)", { ...options, onProgress }));
    }, SINE);
    expect(json).toBe(JSON.stringify(await inNode.study("sin(x)", SINE)));
    const fitting = (await reports.jsonValue()).filter(({ stage }) => stage === "fit");
    // Two widths, three activations and two seeds.
    expect(fitting[0]).toEqual({ stage: "fit", done: 0, total: 12 });
    expect(fitting.at(-1)).toEqual({ stage: "fit", done: 12, total: 12 });
  });

  test("aborts a study under way, and goes on working", async () => {
    const page = await open();
    const outcome = await page.evaluate(async () => {
      const worker = lib.createWorker();
      const controller = new AbortController();
      const onProgress = ({ done }: inNode.Progress) => {
        if (done > 0) controller.abort();
      };
      const error = await worker
        .study("sin(x)", { domain: "-10:10", seeds: 30, signal: controller.signal, onProgress })
        .catch(({ name }) => name);
      return { error, later: [...(await worker.eigenvalues([[3]]))] };
    });
    expect(outcome).toEqual({ error: "AbortError", later: [3] });
  });
});

/** How a call to `createWorker` and a study end, with workers from `script` or else the built-in ones. */
async function attempt(script: string | null, headers = {}) {
  const page = await open(headers);
  return page.evaluate(
    ({ script, options }) => {
      const workerFactory = script ? () => new Worker(script, { type: "module" }) : undefined;
      const jobs = [
        lib
          .createWorker({ workerFactory })
          .eigenvalues([[3]])
          .then(([value]) => value),
        lib.study("sin(x)", { ...options, workerFactory }).then((result) => JSON.stringify(result)),
      ];
      return Promise.all(jobs.map((job) => job.catch(String)));
    },
    { script, options: SINE },
  );
}

test("a worker that fails to load rejects", async () => {
  const failure = expect.stringMatching(/^WorkerError: .*did not load/);
  expect(await attempt("missing.js")).toEqual([failure, failure]);
});

describe("under a policy that forbids blob:", () => {
  const policy = { "content-security-policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };

  test("the built-in workers reject, and name the remedy", async () => {
    const failure = expect.stringMatching(/^WorkerError: .*workerFactory/);
    expect(await attempt(null, policy)).toEqual([failure, failure]);
  });

  test("workerFactory with sloppynet/worker works", async () => {
    expect(await attempt("worker.js", policy)).toEqual([3, JSON.stringify(await inNode.study("sin(x)", SINE))]);
  });
});
