// The form's fields as typed, and their place in the URL's query string.

import type { Activation, StudyOptions } from "../../index.ts";

const DEFAULTS = {
  formula: "sin(x)",
  domain: "-pi:pi",
  /** The heights of a drawn curve, which then is the target. */
  curve: "",
  inputs: "",
  outputs: "",
  activations: "tanh,sigmoid,relu",
  depths: "1,2",
  widths: "",
  seeds: "",
  seed: "0",
  tolerance: "",
};
export type Settings = typeof DEFAULTS;
const NAMES = Object.keys(DEFAULTS) as (keyof Settings)[];

export function settingsInUrl(): Settings {
  const query = new URLSearchParams(location.search);
  return Object.fromEntries(NAMES.map((name) => [name, query.get(name) ?? DEFAULTS[name]])) as Settings;
}

export function putInUrl(settings: Settings): void {
  const url = new URL(location.href);
  for (const name of NAMES) {
    if (settings[name] === DEFAULTS[name]) url.searchParams.delete(name);
    else url.searchParams.set(name, settings[name]);
  }
  history.replaceState(null, "", url);
}

export function listOf(text: string): string[] | undefined {
  return text.trim() ? text.split(",").map((word) => word.trim()) : undefined;
}

export function numberOf(text: string): number | undefined {
  return text.trim() ? Number(text) : undefined;
}

/** The library checks the values. */
export function sweepOptions({ activations, depths, widths, seeds, seed, tolerance }: Settings): StudyOptions {
  return {
    activations: listOf(activations) as Activation[] | undefined,
    // Depths that are given make an experiment, which does not grow.
    depths: depths === DEFAULTS.depths ? undefined : listOf(depths)?.map(Number),
    widths: listOf(widths)?.map(Number),
    seeds: numberOf(seeds),
    seed: numberOf(seed),
    tolerance: numberOf(tolerance),
    shrink: false,
  };
}

/** Whether a link may start this by itself: a part of the default sweep, on a short formula of one input and output. */
export function isModest(settings: Settings): boolean {
  const isPart = (name: "activations" | "depths"): boolean =>
    (listOf(settings[name]) ?? []).every((word) => listOf(DEFAULTS[name])!.includes(word));
  const { formula, domain, widths, seeds } = settings;
  const isSimple = formula.length <= 200 && !/[,;[\n]/.test(formula + domain);
  return isSimple && isPart("activations") && isPart("depths") && !widths && Number(seeds) <= 3;
}
