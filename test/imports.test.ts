import { readdirSync, readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";
import { expect, test } from "vitest";

const TOP_LEVEL = ".";
const ORDER =
  `model engine geometry target fibre bound fit judge spline pool search study formats report api ${TOP_LEVEL} cli lab`.split(
    " ",
  );
const SOURCE = join(import.meta.dirname, "../src");

const files = readdirSync(SOURCE, { recursive: true })
  .filter((file) => file.match(/\.tsx?$/))
  .map((file) => file.replaceAll(sep, "/"));
const imports = files.flatMap((file) => {
  const found = readFileSync(join(SOURCE, file), "utf8").matchAll(/\b(?:from |import |import\()"([^"]+)"/g);
  return [...found].map(([, name]) => ({ file, name }));
});
const rank = (file) => ORDER.indexOf(file.includes("/") ? file.split("/")[0] : TOP_LEVEL);

test("a folder imports only from itself and earlier folders", () => {
  const local = imports.filter(({ name }) => name.startsWith("."));
  expect(local).not.toEqual([]);
  expect(files.filter((file) => rank(file) < 0)).toEqual([]);
  expect(local.filter(({ file, name }) => rank(posix.join(file, "..", name)) > rank(file))).toEqual([]);
});

test("Node's modules appear only in cli/, *.node.ts and type declarations", () => {
  expect(imports.filter(({ file, name }) => name.startsWith("node:") && !/^cli\/|\.(node|d)\.ts$/.test(file))).toEqual(
    [],
  );
});
