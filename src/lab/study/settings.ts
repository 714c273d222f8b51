// The form's fields as typed, the options that they stand for, and their place in the URL's query string.

import { TOLERANCE_NAMES, type ToleranceOptions } from "../../judge/criterion.ts";
import type { Metric } from "../../fit/error.ts";
import { InputError, type StudyOptions, type TargetOptions } from "../../index.ts";
import { flagOf } from "../../model/text.ts";
import { number, wholeNumbers, words } from "../../model/typed.ts";
import type { TableOptions } from "../../target/table/read.ts";

export interface FieldSpec {
  readonly label: string;
  readonly initial?: string;
  readonly placeholder?: string;
  /** The words for each value, if it is picked from a list. */
  readonly choices?: Readonly<Record<string, string>>;
  /** From its text, unless that is empty, to the library's option of the same name. */
  readonly read?: (text: string) => unknown;
}

/** One number, so a comma in it is a decimal mark. */
const decimal = (text: string): number => number(text.replace(",", "."));
const automatic = (label: string, read?: FieldSpec["read"]): FieldSpec => ({ label, placeholder: "automatic", read });

export const FIELDS = {
  formula: { label: "Formula", initial: "sin(x)" },
  domain: { label: "Domain", initial: "-pi:pi" },
  /** The heights of a drawn curve, which then is the target. */
  curve: { label: "Curve" },
  /** The names of the table and the model. A URL cannot hold the files themselves. */
  file: { label: "Table" },
  model: { label: "Model" },
  /** Which fit was shrunk, and at which tolerance, as in 12@0.01. */
  shrunk: { label: "Shrunk" },
  inputs: { label: "Input columns", placeholder: "the rest" },
  outputs: { label: "Output columns", placeholder: "the last" },
  weights: { label: "Weight column", placeholder: "none" },
  loss: { label: "Loss", choices: { "": "automatic", mse: "mse", "cross-entropy": "cross-entropy" } },
  sheet: { label: "Sheet" },
  decimal: { label: "Decimal mark", choices: { "": "automatic", ".": "point: 1,234.5", ",": "comma: 1.234,5" } },
  skip: automatic("Rows to skip", number),
  header: automatic("Header row", (text) => (/^none$/i.test(text) ? "none" : number(text))),
  footer: automatic("Footer rows", number),
  missing: { label: "Missing values", placeholder: "NA, empty" },
  activations: automatic("Activations", words),
  depths: automatic("Hidden layers", wholeNumbers),
  widths: automatic("Widths", wholeNumbers),
  seeds: automatic("Starts of each", number),
  seed: { label: "Seed", initial: "0", read: number },
  metric: { label: "Error", choices: { "": "NRMSE", largest: "largest", relative: "relative" } },
  tolerance: automatic("Tolerance", decimal),
  float32: { label: "Precision", choices: { "": "float64", yes: "float32" }, read: () => true },
  grow: { label: "Grow", choices: { "": "automatic", yes: "yes", no: "no" }, read: (text) => text === "yes" },
  samples: automatic("Samples", number),
  log: automatic("Log scales"),
  effort: { label: "Effort", placeholder: "1", read: decimal },
} as const satisfies Record<string, FieldSpec>;

export type FieldName = keyof typeof FIELDS;
export type Settings = Readonly<Record<FieldName, string>>;

export const READING_FIELDS = ["sheet", "decimal", "skip", "header", "footer", "missing"] as const;
export const COLUMN_FIELDS = ["inputs", "outputs", "weights", "loss"] as const;
const SWEEP_FIELDS = ["activations", "depths", "widths", "seeds", "seed", "float32", "grow", "log", "effort"] as const;
export const SETTING_FIELDS = ["metric", "tolerance", ...SWEEP_FIELDS, "samples"] as const;

const NAMES = Object.keys(FIELDS) as FieldName[];
const specOf = (name: FieldName): FieldSpec => FIELDS[name];
const initialOf = (name: FieldName): string => specOf(name).initial ?? "";

export function cleared(names: readonly FieldName[]): Partial<Settings> {
  return Object.fromEntries(names.map((name) => [name, initialOf(name)]));
}

/** The query string that the page last read or wrote. */
let shownQuery = "";

export function settingsInUrl(): Settings {
  shownQuery = location.search;
  const query = new URLSearchParams(location.search);
  return Object.fromEntries(NAMES.map((name) => [name, query.get(name) ?? initialOf(name)])) as Settings;
}

/** A new entry in the history only if `isNew`, and something changed. Either way the entry is marked as the visitor's own. */
export function putInUrl(changes: Partial<Settings>, isNew = false): void {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value === initialOf(name as FieldName)) url.searchParams.delete(name);
    else url.searchParams.set(name, value);
  }
  history[isNew && url.href !== location.href ? "pushState" : "replaceState"]({ wasRun: true }, "", url);
  shownQuery = url.search;
}

function optionOf(settings: Settings, name: FieldName): unknown {
  const [text, { label, read }] = [settings[name].trim(), specOf(name)];
  try {
    return text === "" ? undefined : read ? read(text) : text;
  } catch (error) {
    throw new InputError(`“${label}” is ${JSON.stringify(text)}. ${(error as Error).message}`);
  }
}

/** The library checks the values. */
function optionsOf(settings: Settings, names: readonly FieldName[]): object {
  return Object.fromEntries(
    names.map((name) => [name, optionOf(settings, name)]).filter(([, value]) => value !== undefined),
  );
}

export const readingOptions = (settings: Settings): TableOptions => optionsOf(settings, READING_FIELDS);

export function targetOptionsOf(settings: Settings): TargetOptions {
  return optionsOf(settings, settings.file ? COLUMN_FIELDS : settings.curve ? [] : ["domain", "samples"]);
}

export const toleranceIn = (settings: Settings): number | undefined =>
  optionOf(settings, "tolerance") as number | undefined;

/** ε, as the option of the chosen kind of error. */
export function toleranceOption({ metric }: Settings, value: number | undefined): ToleranceOptions {
  if (metric && value === undefined) throw new InputError("A largest or relative error needs a “Tolerance”.");
  return { [TOLERANCE_NAMES[metric as Metric] ?? "tolerance"]: value };
}

export function sweepOptions(settings: Settings): StudyOptions {
  return { ...optionsOf(settings, SWEEP_FIELDS), ...toleranceOption(settings, toleranceIn(settings)), shrink: false };
}

/** Whether a link may start this by itself: a part of the default sweep, on a short formula of one input and output. */
export function isModest(settings: Settings): boolean {
  const isPart = (text: string, whole: string): boolean =>
    !text || words(text).every((word) => words(whole).includes(word));
  const { formula, domain, activations, depths, widths, seeds, samples, effort } = settings;
  const isSimple = formula.length <= 200 && !/[,;[\n]/.test(formula + domain);
  return (
    isSimple &&
    isPart(activations, "tanh,sigmoid,relu") &&
    isPart(depths, "1,2") &&
    !(widths + samples + effort) &&
    Number(seeds) <= 3
  );
}

const FLAGS: Record<string, string> = {
  ...Object.fromEntries(NAMES.map((name) => [flagOf(name), `“${FIELDS[name].label}”`])),
  "--max-error": "a largest “Error” with “Tolerance”",
  "--relative-error": "a relative “Error”",
  "--float32": "the “Precision” float32",
};

/** The library's messages name flags. Here they name the page's fields, except in a whole command. */
export function inPageWords(message: string): string {
  return message.replace(/`.*?`|(--[a-z\d-]+)(=?)/g, (whole, flag: string, equals: string) =>
    flag in FLAGS ? FLAGS[flag] + (equals && " ") : whole,
  );
}

export function isUrlOnShow(): boolean {
  return location.search === shownQuery;
}
