// A classifier's study works in NRMSEs like any other, but its results give the log losses that those stand for.

import { asShown } from "../fit/scores.ts";
import type { Dataset } from "../model/dataset.ts";
import type { Shrunk } from "../shrink/search.ts";
import type { Study } from "./result.ts";

interface Errors {
  readonly classError?: number | null;
  readonly crossValidated?: number | null;
}

export function withShownErrors<Figures extends Errors>(figures: Figures, data: Dataset): Figures {
  if (!data.labelled) return figures;
  const { classError, crossValidated } = figures;
  return {
    ...figures,
    ...(classError && { classError: asShown(classError, data) }),
    ...(crossValidated && { crossValidated: asShown(crossValidated, data) }),
  };
}

export function shownShrunk<Result extends Shrunk>(shrunk: Result, data: Dataset): Result {
  return { ...withShownErrors(shrunk, data), steps: shrunk.steps.map((step) => withShownErrors(step, data)) };
}

export function shownStudy(study: Study, data: Dataset): Study {
  if (!data.labelled) return study;
  const { tolerance, settings, fits, classes, best, straightLine } = study;
  return {
    ...study,
    tolerance: settings.tolerance ?? asShown(tolerance, data),
    fits: fits.map((fit) => withShownErrors(fit, data)),
    classes: classes.map((one) => ({ ...one, top: one.top.map((fit) => withShownErrors(fit, data)) })),
    best: best && withShownErrors(best, data),
    straightLine: straightLine && asShown(straightLine, data),
  };
}
