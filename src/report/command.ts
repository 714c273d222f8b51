import { flagOf } from "../model/text.ts";
import type { StudySettings } from "../study/result.ts";
import { ARRAYS, STANDARD_INPUT } from "../target/problem.ts";
import type { TargetSummary } from "../target/summary.ts";
import { listOfNames } from "../target/table/lookup.ts";

/** As one word for a POSIX shell. */
function shellWord(text: string): string {
  return /^[\w.,:=/+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

function showEnd(value: number): string {
  const multiple = [1, -1, 2, -2].find((count) => count * Math.PI === value);
  return multiple ? `${String(multiple).replace("1", "")}pi` : String(value);
}

function targetFlags({
  kind,
  inputs,
  outputs,
  domain,
  samples,
  reading,
  weights,
  encoding,
}: TargetSummary): [string, unknown][] {
  if (kind === "table")
    return [
      ...Object.entries({ ...reading, ...(weights && { weights }) }),
      ["inputs", listOfNames(inputs)],
      ["outputs", listOfNames(encoding?.link ? [encoding.link.column!] : outputs)],
    ];
  const named = inputs.join() !== "x";
  return [
    ["domain", domain.map((range, k) => `${named ? `${inputs[k]}=` : ""}${range.map(showEnd).join(":")}`)],
    ["samples", samples],
  ];
}

/** The command line that repeats a study bit for bit; null if its target was a function or arrays. */
export function studyCommand({
  target,
  settings,
}: {
  readonly target: TargetSummary;
  readonly settings: StudySettings;
}): string | null {
  if (target.kind === "function" || target.name === ARRAYS) return null;
  const flags = [...targetFlags(target), ...Object.entries(settings)].map(([name, value]) => {
    const flag = flagOf(name);
    if (typeof value === "boolean") return value ? flag : flag.replace("--", "--no-");
    return `${flag}=${shellWord(name === "log" ? listOfNames(value as string[]) : String(value))}`;
  });
  return ["sloppynet study", target.name === STANDARD_INPUT ? "-" : shellWord(target.name), ...flags].join(" ");
}
