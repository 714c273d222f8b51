import { conform } from "../model/schema.ts";
import type { TargetSummary } from "../target/summary.ts";
import type { StudyStart } from "./options.ts";
import { SETTINGS } from "./stored/fields.ts";
import type { StudySettings } from "./result.ts";
import { widthsAt } from "./sweep.ts";

/** The first setting by which a study would drop or change the results of one with `stored` settings; if none, it is as wide or wider. */
export function narrowedSetting(
  { settings: stored, grew }: { readonly settings: unknown; readonly grew: boolean },
  { settings }: StudyStart,
  source: string,
): string | undefined {
  const earlier = conform(SETTINGS, stored, `The settings in ${source} are damaged, so add --force to replace it`);
  const within = (some: readonly unknown[], all: readonly unknown[]): boolean => some.every((one) => all.includes(one));
  const keeps: Partial<Record<keyof StudySettings, boolean>> = {
    depths: within(earlier.depths, settings.depths),
    widths: earlier.depths.every((depth) => within(widthsAt(depth, earlier), widthsAt(depth, settings))),
    activations: within(earlier.activations, settings.activations),
    noise: within(earlier.noise, settings.noise),
    seeds: earlier.seeds <= settings.seeds,
    grow: settings.grow || !grew,
    log: String(earlier.log) === String(settings.log),
  };
  const names = Object.keys({ ...earlier, ...settings }) as (keyof typeof earlier & keyof StudySettings)[];
  return names.find((name) => !(keeps[name] ?? earlier[name] === settings[name]));
}

/** Whether a stored study's target is this one, as far as its summary shows. A table's file may have moved. */
export function isSameTarget(stored: unknown, { target }: StudyStart): boolean {
  const outline = (one: Partial<TargetSummary> | undefined): string =>
    JSON.stringify([
      one?.kind === "table" || (one?.understood ?? one?.name),
      one?.inputs,
      one?.domain,
      one?.samples,
      one?.groups,
      one?.time,
    ]);
  const isOlder = !(stored as Partial<TargetSummary> | undefined)?.understood;
  return outline(stored as TargetSummary) === outline(isOlder ? { ...target, understood: undefined } : target);
}
