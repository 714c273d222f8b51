// `sloppynet/figures`: the report's figures, for pages and scripts of your own.

export { choiceFigures } from "./report/figures/choice.ts";
export { type Curve, fitFigures, type Scene, sliceFigure } from "./report/figures/curves.ts";
export { bandFigures } from "./report/figures/band.ts";
export { causeFigure } from "./report/figures/causes.ts";
export { densityFigures } from "./report/figures/density.ts";
export { growthFigures } from "./report/figures/growth.ts";
export { importanceFigure } from "./report/figures/importance.ts";
export { confusionFigure, disagreementFigures } from "./report/figures/labels.ts";
export { directionFigures, stepAlong } from "./report/figures/directions.ts";
export { axis, COLOURS, drawFigure, type Figure, logAxis, seriesColour } from "./report/figures/figure.ts";
export { classSizeFigure, modelSpaceFigures } from "./report/figures/model-space.ts";
export { redundancyFigures } from "./report/figures/redundancy.ts";
export { type Series, studySeries } from "./report/figures/series.ts";
export { descentFigure, diagramFigure } from "./report/figures/shrinking.ts";
export { spectrumFigure } from "./report/figures/spectra.ts";
export { splineFigure } from "./report/figures/spline.ts";
export { historyFigure, weightFigure } from "./report/figures/training.ts";
export { figureToSvg } from "./report/svg.ts";
export { brief, counted } from "./model/text.ts";
export { studyCommand } from "./report/command.ts";
export { ROUNDING, shapeLabel, shapePhrase, showError, targetDetails } from "./report/labels.ts";
export { smallestSentences } from "./report/wording.ts";
export { DEFAULT_TOLERANCE, isWithin } from "./judge/fit.ts";
