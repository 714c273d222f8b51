// The licence notices, against the bundler's own record of what it shipped.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseHTML } from "linkedom";
import { expect, onTestFinished, test } from "vitest";
import { fit, report } from "../src/index.ts";
import { attachHandlers } from "../src/report/page/behaviour.ts";
import { inertText } from "../src/report/page/html.ts";

const read = (...path) => readFileSync(join(...path), "utf8").replaceAll("\r\n", "\n");
const manifest = (folder) => JSON.parse(read(folder, "package.json"));
const PACKAGE_NOTICES = read("dist/THIRD-PARTY-NOTICES.txt");
const RECORDS = readdirSync("build/meta");

function filesIn(records) {
  const inputs = records
    .flatMap((name) => Object.values(JSON.parse(read("build/meta", name)).outputs))
    .flatMap((output) => Object.entries(output.inputs));
  const shipped = inputs.filter(([path, { bytesInOutput }]) => bytesInOutput > 0 && /^[^(]*node_modules/.test(path));
  return [...new Set(shipped.map(([path]) => path))];
}

function folderOf(file) {
  const parts = file.split("/");
  const at = parts.lastIndexOf("node_modules") + 1;
  return parts.slice(0, at + (parts[at].startsWith("@") ? 2 : 1)).join("/");
}

/** Each notice by its package's name and version. */
const sectionsOf = (notices) =>
  new Map(notices.split(/^(?===== \S+ \S+ \()/m).map((text) => [text.split(" ", 3).slice(1).join(" "), text]));

/** Words from the terms of each licence, which a mere mention of it lacks. */
const TERMS = {
  MIT: /Permission is hereby granted/,
  ISC: /Permission to use, copy, modify/,
  "Apache-2.0": /Grant of Patent License/,
  Unlicense: /free and unencumbered/,
  "BSD-2-Clause": /Redistributions in binary form/,
  "BSD-3-Clause": /endorse or promote/,
};

/** In the published files of d3-array, d3-delaunay and Plot. */
const BUILT_IN = "internmap delaunator robust-predicates isoformat interval-tree-1d binary-search-bounds".split(" ");

function expectNoticesFor(notices, records) {
  const sections = sectionsOf(notices);
  // The bundler cannot see AssemblyScript's library in the core, or what a library has built into its own files.
  const unseen = ["assemblyscript", ...BUILT_IN].map((name) => `node_modules/${name}`);
  const folders = new Set([...filesIn(records).map(folderOf), ...unseen]);
  for (const folder of folders) {
    const { name, version, license } = manifest(folder);
    const text = sections.get(`${name} ${version}`) ?? "";
    for (const id of license.match(/[\w.-]{3,}(?<!AND)/g)) expect(text, `${name}, ${id}`).toMatch(TERMS[id]);
    for (const file of readdirSync(folder).filter((one) => /^(licen[cs]e|notice)/i.test(one)))
      expect(text).toContain(read(folder, file).trim());
    expect(text, `${name} names a holder`).toMatch(/copyright (\(c\)|©|\d{4}|Mathias)|public domain/i);
  }
  expect(notices).not.toMatch(/(By|\(c\)) (undefined|<year>)/);
}

function noticesIn(html) {
  const element = parseHTML(html).document.getElementById("third-party-notices");
  expect(element.getAttribute("type")).toBe("text/plain");
  return element.textContent;
}

test("the package has the licence of everything that is bundled", () => {
  expect(RECORDS).toEqual(expect.arrayContaining(["browser-package.json", "node-package.json"]));
  expectNoticesFor(PACKAGE_NOTICES, RECORDS);
});

test("other holders that a package's sources name are credited", () => {
  const notice = (name) => sectionsOf(PACKAGE_NOTICES).get(`${name} ${manifest(`node_modules/${name}`).version}`);
  expect(notice("@bufbuild/protobuf")).toContain("Copyright 2008 Google Inc.");
  expect(notice("onnx-buf")).toMatch(TERMS["Apache-2.0"]);
});

test("linkedom is bundled from its sources, where its dependencies show", () => {
  const names = filesIn(RECORDS).map((file) => manifest(folderOf(file)).name);
  expect(names).toEqual(expect.arrayContaining(["linkedom", "htmlparser2", "css-select", "entities"]));
});

test("the lab's page has the licences of its script and its workers", () => {
  const folder = mkdtempSync(join(tmpdir(), "sloppynet-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  execFileSync(process.execPath, ["dist/node/cli.js", "lab", "--out", join(folder, "lab.html")]);
  const records = RECORDS.filter((name) => name.startsWith("browser-") && name !== "browser-package.json");
  const notices = noticesIn(read(folder, "lab.html"));
  expectNoticesFor(notices, records);
  expect(notices).not.toContain("==== cli-table3");
});

test("a report has the licence of the only library that leaves code in it", async () => {
  const html = await report(await fit("x", { domain: "0:1", hidden: [2] }));
  const plot = "node_modules/@observablehq/plot";
  expect([...sectionsOf(noticesIn(html)).keys()]).toEqual([`@observablehq/plot ${manifest(plot).version}`]);
  expect(noticesIn(html)).toContain(read(plot, "LICENSE").trim());
  const { document } = parseHTML(html);
  expect(document.querySelector("svg style").textContent).toContain("--plot-background");
  expect([...document.querySelectorAll("script:not([type])")].map(({ textContent }) => textContent)).toEqual([
    expect.stringMatching(new RegExp(`^\\(function ${attachHandlers.name}\\(`)),
  ]);
});

test("inert text cannot end its element", () => {
  const { text } = inertText("notes", "<!-- <script> </SCRIPT><img src=x>");
  expect(text.match(/<!--|<\/script/gi)).toEqual(["</script"]);
  expect(text.endsWith("<img src=x></script>")).toBe(true);
});
