// Decides which packages' code a bundle may hold, from the bundler's metafiles.

import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import type { Metafile } from "esbuild";

interface Manifest {
  readonly name: string;
  readonly version: string;
  readonly license: string;
  readonly author?: string | { readonly name: string };
  readonly dependencies?: Readonly<Record<string, string>>;
}

export function manifestOf(folder: string): Manifest {
  return JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) as Manifest;
}

/** Undefined for the project's own files, and for the modules that esbuild leaves empty in a browser. */
function packageOf(file: string): string | undefined {
  const folder = /^(?!\(disabled\)).*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0];
  return folder && resolve(folder);
}

function dependenciesOf(folder: string): string[] {
  const lookup = createRequire(join(folder, "package.json")).resolve;
  return Object.keys(manifestOf(folder).dependencies ?? {}).map((name) => {
    const places = lookup.paths(`${name}/package.json`)!.map((modules) => join(modules, name));
    return places.find((place) => existsSync(place))!;
  });
}

const withDependencies = (folder: string): string[] => [folder, ...dependenciesOf(folder).flatMap(withDependencies)];

/** A dependency that a package never imports may be built into its files, as internmap is in d3-array's. */
function builtInto(folder: string, bundles: readonly Metafile[]): string[] {
  const imported = bundles
    .flatMap(({ inputs }) => Object.entries(inputs))
    .flatMap(([file, { imports }]) => (packageOf(file) === folder ? imports.map(({ path }) => packageOf(path)) : []));
  return dependenciesOf(folder)
    .filter((dependency) => !imported.includes(dependency))
    .flatMap(withDependencies);
}

/** Each package's folder, with those of its files that left code in the bundles. */
export function shippedPackages(bundles: readonly Metafile[]): Map<string, string[]> {
  const files = bundles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap(({ inputs }) => Object.keys(inputs).filter((file) => inputs[file].bytesInOutput > 0));
  const packages = new Map<string, string[]>();
  for (const file of [...new Set(files)].sort()) {
    const folder = packageOf(file);
    if (folder) packages.set(folder, [...(packages.get(folder) ?? []), file]);
  }
  for (const folder of [...packages.keys()].flatMap((one) => builtInto(one, bundles))) {
    if (!packages.has(folder)) packages.set(folder, []);
  }
  return packages;
}
