// The study that is on show, and the workers behind it.

import { batch, computed, signal } from "@preact/signals";
import { DEFAULT_TOLERANCE, isWithin, shapeLabel } from "../../figures.ts";
import { givenTolerance as toleranceOf } from "../../judge/criterion.ts";
import {
  createWorker,
  type FinishedFit,
  type LibraryWorker,
  type Network,
  type Study,
  type StudyStart,
  type Target,
  type TargetOptions,
} from "../../index.ts";
import { byError, byIndex } from "../../study/ranking.ts";
import {
  inPageWords,
  putInUrl,
  type Settings,
  SETTING_FIELDS,
  FIELDS,
  settingsInUrl,
  sweepOptions,
  targetOptionsOf,
  toleranceIn,
  toleranceOption,
} from "./settings.ts";

interface Run {
  readonly target: Target;
  readonly targetOptions: TargetOptions;
  readonly typed: Settings;
  readonly start: StudyStart;
}
export interface Chosen {
  readonly title: string;
  readonly network: Network;
  /** For one of the study's fits. */
  readonly index?: number;
}
export type Field = "target" | "file" | "settings" | "worker";

const REDRAW_MS = 150;

export const form = signal(settingsInUrl());
export const fault = signal<{ readonly field: Field; readonly message: string } | null>(null);
export const state = signal<"running" | "done" | "stopped" | "failed">("stopped");
export const run = signal<Run | null>(null);
export const fits = signal<readonly FinishedFit[]>([]);
export const planned = signal(0);
/** The last study of this target that finished, whatever its ε. */
export const result = signal<Study | null>(null);
export const picked = signal<Chosen | null>(null);
/** ε, if the user has set it. */
export const givenTolerance = signal<number | undefined>(undefined);

export const tolerance = computed(() => givenTolerance.value ?? result.value?.tolerance ?? DEFAULT_TOLERANCE);
/** The study's result, unless ε has moved since. */
export const currentResult = computed(() =>
  result.value && givenTolerance.value === toleranceOf(result.value.settings) ? result.value : null,
);
const closestFirst = computed(() => byError(fits.value, [...fits.value.keys()]));
/** Lowest model index first. */
export const members = computed(() => {
  const all = fits.value;
  return byIndex(
    all,
    closestFirst.value.filter((k) => isWithin(all[k], tolerance.value)),
  ).map((k) => all[k]);
});
/** The library's. Until that is known, the member that will be checked first. */
export const winner = computed((): FinishedFit | undefined => {
  const study = currentResult.value;
  return study ? fits.value.find(({ index }) => index === study.best?.index) : members.value[0];
});
/** While fits arrive the winner keeps changing, so only a click chooses one. */
export const chosen = computed((): Chosen | null => {
  const favourite = winner.value ?? fits.value[closestFirst.value[0]];
  return picked.value ?? (favourite && (state.value !== "running" || result.value) ? choiceOf(favourite) : null);
});
/** False while `chosen` only stands in for a winner that is being checked. */
export const isChoiceFinal = computed(() => Boolean(chosen.value && (picked.value || state.value !== "running")));

export function choiceOf(fit: FinishedFit): Chosen {
  const best = currentResult.value?.best;
  const network = best?.index === fit.index ? best.network : fit.network!;
  return { title: `${shapeLabel(fit)}, seed ${fit.seed}`, network, index: fit.index };
}

export function edit(changes: Partial<Settings>): void {
  form.value = { ...form.value, ...changes };
}

export function messageOf(error: unknown): string {
  const { name, message } = error as Error;
  return name === "InputError" ? inPageWords(message) : `The worker failed: ${message}`;
}

let side: LibraryWorker | undefined;
/** For short jobs, which must not wait for a study. One that has died is replaced for the next. */
export async function onTheSide<Result>(job: (worker: LibraryWorker) => Promise<Result>): Promise<Result> {
  const worker = (side ??= createWorker());
  try {
    return await job(worker);
  } catch (error) {
    if ((error as Error).name === "WorkerError" && side === worker) side = undefined;
    throw error;
  }
}

/** A new study replaces the active one only once its input is accepted, so that a mistake loses nothing. */
let candidate: LibraryWorker | undefined;
let active: LibraryWorker | undefined;

export function stop(): void {
  candidate?.terminate();
  active?.terminate();
  candidate = active = undefined;
  if (state.value === "running") state.value = "stopped";
}

export function clear(): void {
  stop();
  batch(() => {
    run.value = result.value = picked.value = fault.value = null;
    state.value = "stopped";
  });
}

function report(error: unknown): void {
  const message = messageOf(error);
  const isSetting =
    message.startsWith("Bad option") || SETTING_FIELDS.some((name) => message.includes(`“${FIELDS[name].label}”`));
  fault.value = {
    field: (error as Error).name !== "InputError" ? "worker" : isSetting ? "settings" : "target",
    message,
  };
}

/** `arrived` are in the study's order. The worst points that it found may have raised some of their errors. */
function finish(study: Study, arrived: readonly FinishedFit[]): void {
  batch(() => {
    fits.value = arrived.map((fit) => ({ ...fit, ...study.fits[fit.index] }));
    result.value = study;
    state.value = "done";
  });
}

let repeatTimer: ReturnType<typeof setTimeout> | undefined;

/** The winner at another ε is the library's to decide, so the study is repeated while its fits stay on show. */
async function repeat(): Promise<void> {
  const { target, targetOptions, typed } = run.value!;
  const worker = (active = createWorker());
  const arrived: FinishedFit[] = [];
  try {
    const study = await worker.study(target, {
      ...targetOptions,
      ...sweepOptions(typed),
      ...toleranceOption(typed, givenTolerance.value),
      onFit: (fit) => void (arrived[fit.index] = fit),
    });
    if (worker === active) finish(study, arrived);
  } catch (error) {
    if (worker !== active) return;
    report(error);
    state.value = "failed";
  } finally {
    worker.terminate();
  }
}

export function moveTolerance(value: number | undefined): void {
  givenTolerance.value = value;
  if (!result.value) return;
  active?.terminate();
  active = undefined;
  clearTimeout(repeatTimer);
  state.value = currentResult.value ? "done" : "running";
  if (!currentResult.value)
    repeatTimer = setTimeout(() => state.value === "running" && !active && void repeat(), REDRAW_MS);
}

/** With `isNew`, the study gets an entry of its own in the history. */
export async function startStudy(targetOf: (worker: LibraryWorker) => Promise<Target>, isNew: boolean): Promise<void> {
  candidate?.terminate();
  const worker = (candidate = createWorker());
  const typed = form.value;
  const arrived: FinishedFit[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;
  const redraw = (): void => {
    timer = undefined;
    if (worker === active) fits.value = arrived.filter(Boolean);
  };
  fault.value = null;
  if (!run.value) state.value = "running";
  try {
    const [targetOptions, options] = [targetOptionsOf(typed), sweepOptions(typed)];
    const target = await targetOf(worker);
    const onStart = (start: StudyStart): void => {
      if (worker !== candidate) return;
      active?.terminate();
      [active, candidate] = [worker, undefined];
      putInUrl(typed, isNew);
      batch(() => {
        fits.value = [];
        planned.value = 0;
        result.value = picked.value = null;
        givenTolerance.value = toleranceIn(typed);
        state.value = "running";
        run.value = { target, targetOptions, typed, start };
      });
    };
    const study = await worker.study(target, {
      ...targetOptions,
      ...options,
      onStart,
      onProgress: ({ stage, total }) => {
        if (stage === "fit" && worker === active) planned.value = total;
      },
      onFit: (fit) => {
        timer ??= setTimeout(redraw, arrived.length === 0 ? 0 : REDRAW_MS);
        arrived[fit.index] = fit;
      },
    });
    if (worker !== active) return;
    clearTimeout(timer);
    batch(() => {
      finish(study, arrived);
      moveTolerance(givenTolerance.value);
    });
  } catch (error) {
    if (worker !== active && worker !== candidate) return;
    report(error);
    if (worker === active || !run.value) state.value = "failed";
  } finally {
    worker.terminate();
    if (worker === active) active = undefined;
  }
}
