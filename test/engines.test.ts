import { readFileSync } from "node:fs";
import { subset } from "semver";
import { expect, test } from "vitest";

const read = (name) => readFileSync(name, "utf8");
const { node } = JSON.parse(read("package.json")).engines;

// An install from git builds the package, so the build's own tools count too.
test("every Node that the package allows suits each package that it must install", () => {
  const needs = Object.entries(JSON.parse(read("package-lock.json")).packages).filter(
    ([, { engines, optional }]) => engines?.node && !optional,
  );
  expect(needs.length).toBeGreaterThan(10);
  expect(needs.filter(([, { engines }]) => !subset(node, engines.node)).map(([name]) => name)).toEqual([]);
});

test("the README names that version", () => {
  expect(read("README.md")).toContain(`with Node ${/\d+/.exec(node)[0]} or later`);
});
