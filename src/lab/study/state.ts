// The study that is on show, and the workers behind it.

import { batch, computed, signal } from "@preact/signals";
import { DEFAULT_TOLERANCE, isWithin, shapeLabel } from "../../figures.ts";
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
import { numberOf, putInUrl, type Settings, settingsInUrl, sweepOptions } from "./settings.ts";

interface Subject {
  readonly target: Target;
  readonly targetOptions: TargetOptions;
}
interface Run extends Subject {
  readonly typed: Settings;
  readonly start: StudyStart;
}
interface Chosen {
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
const result = signal<Study | null>(null);
export const picked = signal<Chosen | null>(null);
/** ε, if the user has set it. */
export const givenTolerance = signal<number | undefined>(undefined);

export const tolerance = computed(() => givenTolerance.value ?? result.value?.tolerance ?? DEFAULT_TOLERANCE);
/** The study's result, unless ε has moved since. */
export const currentResult = computed(() =>
  givenTolerance.value === result.value?.settings.tolerance ? result.value : null,
);
/** Lowest model index first, with ties settled as a study settles them. */
export const members = computed(() =>
  fits.value
    .filter((fit) => isWithin(fit, tolerance.value))
    .sort((a, b) => a.modelIndex! - b.modelIndex! || a.classError! - b.classError! || a.index - b.index),
);
export const winner = computed((): FinishedFit | undefined => {
  const study = currentResult.value;
  return study ? fits.value.find(({ index }) => index === study.best?.index) : members.value[0];
});
const closest = computed(() =>
  fits.value
    .filter((fit) => fit.classError !== null)
    .sort((a, b) => a.classError! - b.classError!)
    .at(0),
);
const favourite = computed(() => winner.value ?? closest.value);
/** While fits arrive the winner keeps changing, so only a click chooses one. */
export const chosen = computed(
  () => picked.value ?? (state.value !== "running" && favourite.value ? choiceOf(favourite.value) : null),
);

export function choiceOf(fit: FinishedFit): Chosen {
  const best = result.peek()?.best;
  const network = best?.index === fit.index ? best.network : fit.network!;
  return { title: `${shapeLabel(fit)}, seed ${fit.seed}`, network, index: fit.index };
}

export function edit(changes: Partial<Settings>): void {
  form.value = { ...form.value, ...changes };
}

export function messageOf(error: unknown): string {
  const { name, message } = error as Error;
  return name === "InputError" ? message : `The worker failed: ${message}`;
}

let side: LibraryWorker | undefined;
/** For short jobs, which must not wait for a study. */
export function sideWorker(): LibraryWorker {
  return (side ??= createWorker());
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

export async function startStudy(subjectOf: (worker: LibraryWorker) => Promise<Subject>, field: Field): Promise<void> {
  candidate?.terminate();
  const worker = (candidate = createWorker());
  const typed = form.value;
  const arrived: FinishedFit[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;
  const redraw = (): void => {
    timer = undefined;
    if (worker === active) fits.value = [...arrived];
  };
  fault.value = null;
  if (!run.value) state.value = "running";
  try {
    const subject = await subjectOf(worker);
    const onStart = (start: StudyStart): void => {
      if (worker !== candidate) return;
      active?.terminate();
      [active, candidate] = [worker, undefined];
      putInUrl(typed);
      batch(() => {
        run.value = { ...subject, typed, start };
        fits.value = [];
        result.value = picked.value = null;
        givenTolerance.value = numberOf(typed.tolerance);
        state.value = "running";
      });
    };
    const study = await worker.study(subject.target, {
      ...subject.targetOptions,
      ...sweepOptions(typed),
      onStart,
      onProgress: ({ stage, total }) => {
        if (stage === "fit" && worker === active) planned.value = total;
      },
      onFit: (fit) => {
        arrived.push(fit);
        timer ??= setTimeout(redraw, arrived.length === 1 ? 0 : REDRAW_MS);
      },
    });
    if (worker !== active) return;
    batch(() => {
      // The worst points that the study found may have raised some errors.
      fits.value = arrived.map((fit) => ({ ...fit, ...study.fits[fit.index] }));
      clearTimeout(timer);
      result.value = study;
      state.value = "done";
    });
  } catch (error) {
    if (worker !== active && worker !== candidate) return;
    const message = messageOf(error);
    const place = /^Bad option|--widths/.test(message) ? "settings" : field;
    fault.value = { field: (error as Error).name === "InputError" ? place : "worker", message };
    if (worker === active || !run.value) state.value = "failed";
  } finally {
    worker.terminate();
    if (worker === active) active = undefined;
  }
}
