import * as v from "valibot";
import { InputError } from "./errors.ts";

export const finiteNumber = v.pipe(v.number(), v.finite());

/** A whole number from `least` up. */
export function whole(least: number): v.GenericSchema<number> {
  const valid = (value: unknown): boolean => Number.isSafeInteger(value) && (value as number) >= least;
  return v.custom(valid, (issue) => `must be a whole number of at least ${least}, not ${issue.received}`);
}

function real(accepts: (value: number) => boolean, wanted: string): v.GenericSchema<number> {
  const valid = (value: unknown): boolean => Number.isFinite(value) && accepts(value as number);
  return v.custom(valid, (issue) => `must be ${wanted}, not ${issue.received}`);
}

export const positive = real((value) => value > 0, "a number above 0");
export const nonNegative = real((value) => value >= 0, "a number of at least 0");

/** A nonempty list without repeats. One item may stand for a list of one. */
export function setOf<Item>(item: v.GenericSchema<unknown, Item>): v.GenericSchema<unknown, Item[]> {
  return v.pipe(
    v.unknown(),
    v.transform((value) => (Array.isArray(value) ? value : [value])),
    v.array(item),
    v.nonEmpty("must not be empty"),
    v.transform((items) => [...new Set(items)]),
  );
}

export function callback<Call>(): v.OptionalSchema<v.GenericSchema<Call>, undefined> {
  return v.optional(v.custom<Call>((value) => typeof value === "function", "must be a function"));
}

/** Passes through options that are checked where they are used. */
export function unchecked<Value>(): v.OptionalSchema<v.GenericSchema<Value>, undefined> {
  return v.optional(v.custom<Value>(() => true));
}

function placeOf(issue: v.BaseIssue<unknown>): string {
  const steps = issue.path?.map(({ key }) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`)) ?? [];
  return steps.join("").replace(/^\./, "");
}

function complaint(issue: v.BaseIssue<unknown>): string {
  if (issue.input === undefined && issue.path) return "is missing";
  if (issue.expected === "never") return "is not known";
  const expected =
    issue.type === "finite" ? "a finite number" : (issue.expected ?? issue.type).replace(/^\((.*)\)$/, "$1");
  return issue.message.startsWith("must") ? issue.message : `must be ${expected}, not ${issue.received.slice(0, 60)}`;
}

/** Checks a value against a schema. The error starts with `subject` and says where the first fault is. */
export function conform<Schema extends v.GenericSchema>(
  schema: Schema,
  value: unknown,
  subject: string,
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  throw new InputError(`${subject}: ${placeOf(issue) || "it"} ${complaint(issue)}.`);
}

/** Reads JSON text, and passes anything else through. */
export function fromJson(json: unknown, subject: string): unknown {
  if (typeof json !== "string") return json;
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new InputError(`${subject} is not valid JSON: ${(error as Error).message.replace(/\s+/g, " ")}.`);
  }
}

/** The `format` and `version` with which every stored document starts. */
export function header<const Format extends string, const Version extends number>(
  format: Format,
  ...versions: Version[]
): { format: v.GenericSchema<Format>; version: v.GenericSchema<Version> } {
  const message = `must be ${versions.join(" or ")}; a later version needs a newer sloppynet`;
  return { format: v.literal(format), version: v.picklist(versions, message) };
}
