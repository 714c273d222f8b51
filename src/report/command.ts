import { flagOf, shellWord } from "../model/text.ts";
import type { StudySettings } from "../study/result.ts";
import { domainText } from "../target/domain.ts";
import { ARRAYS, STANDARD_INPUT } from "../target/problem.ts";
import type { TargetSummary } from "../target/summary.ts";
import { listOfNames } from "../target/table/lookup.ts";

function targetFlags({
  kind,
  inputs,
  outputs,
  domain,
  samples,
  reading,
  weights,
  groups,
  time,
  encoding,
}: TargetSummary): [string, unknown][] {
  if (kind === "table")
    return [
      ...Object.entries({ ...reading, ...(weights && { weights }), ...(groups && { groups }), ...(time && { time }) }),
      ["inputs", listOfNames(inputs)],
      ["outputs", listOfNames(encoding?.link ? [encoding.link.column!] : outputs)],
    ];
  return [
    ["domain", domainText({ inputs, domain })],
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
