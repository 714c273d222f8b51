import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { COLOURS, diagramFigure, spectrumFigure } from "../../figures.ts";
import type { Analysis, Network, Target, TargetOptions } from "../../index.ts";
import { parameterCount } from "../../model/network.ts";
import { fitFigures } from "../../report/figures/curves.ts";
import { densityFigures } from "../../report/figures/density.ts";
import { MOST_EDGES } from "../../report/figures/shrinking.ts";
import { layersPhrase } from "../../report/labels.ts";
import { redundancySentences } from "../../report/redundancy-wording.ts";
import { networkSentences } from "../../report/wording.ts";
import { FigureView } from "../shared/figure.tsx";
import { messageOf, onTheSide } from "../study/state.ts";
import { Explorer } from "./explorer.tsx";

interface InspectorProps {
  /** Such as "tanh 3, seed 0". */
  readonly title: string;
  readonly network: Network;
  /** Whether it came from a file, and not from the study. */
  readonly isModel: boolean;
  /** What `analyze` is given. */
  readonly target: Target;
  readonly targetOptions: TargetOptions;
  /** For a model, an NRMSE or a log loss. For one of the study's networks, in its scaled units. */
  readonly tolerance: number;
}

/** While a study runs, the network on show can change many times a second. */
const SETTLE_MS = 80;
const MOST_TO_EXPLORE = 500;

function Anatomy({ analysis, tolerance }: { readonly analysis: Analysis; readonly tolerance: number }): JSX.Element {
  const series = [{ ...analysis, tick: "this one", label: "network", colour: COLOURS.blue }];
  const diagram = useMemo(
    () => (analysis.parameters <= MOST_EDGES ? [diagramFigure(analysis.network)] : []),
    [analysis],
  );
  const hessian = useMemo(() => spectrumFigure("hessian", series), [analysis]);
  const gaussNewton = useMemo(() => spectrumFigure("gaussNewton", series, tolerance), [analysis, tolerance]);
  const rest = useMemo(() => densityFigures(analysis), [analysis]);
  return (
    <div class="columns">
      {[...diagram, hessian, gaussNewton, ...rest].map((figure) => (
        <FigureView key={figure.name} figure={figure} />
      ))}
    </div>
  );
}

/** What the class's own figures and words do not already say of one of its fits. */
function OwnFit({ analysis }: { readonly analysis: Analysis }): JSX.Element {
  const figures = useMemo(
    () => fitFigures(analysis, [{ network: analysis.network, label: "model", colour: COLOURS.red }]).slice(0, 2),
    [analysis],
  );
  return (
    <>
      <p>
        A network of {layersPhrase(analysis.network)}.{" "}
        {[...networkSentences(analysis), ...redundancySentences(analysis.redundancy)].join(" ")}
      </p>
      <div class="columns own-fit">
        {figures.map((figure) => (
          <FigureView key={figure.name} figure={figure} />
        ))}
      </div>
    </>
  );
}

/** One network: its curve, diagram and spectrum, and a way to move it along each of its directions. */
export function Inspector({ title, network, isModel, target, targetOptions, tolerance }: InspectorProps): JSX.Element {
  const shown = useSignal<{ title: string; analysis: Analysis; isModel: boolean } | null>(null);
  const failure = useSignal("");
  useEffect(() => {
    let wanted = true;
    const timer = setTimeout(() => {
      const options = {
        ...targetOptions,
        ...(isModel && { tolerance }),
        eigenvectors: parameterCount(network) <= MOST_TO_EXPLORE,
      };
      onTheSide((worker) => worker.analyze(network, target, options)).then(
        (analysis) => wanted && ([shown.value, failure.value] = [{ title, analysis, isModel }, ""]),
        (error) => wanted && (failure.value = messageOf(error)),
      );
    }, SETTLE_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [network, target, JSON.stringify(targetOptions), isModel && tolerance]);
  const analysis = shown.value?.analysis;
  const scaled = analysis && shown.value!.isModel ? analysis.scaledTolerance : tolerance;
  return (
    <div class="inspector">
      <h2>Inside {failure.value ? title : (shown.value?.title ?? title)}</h2>
      {!failure.value && shown.value?.title !== title && isModel && <p class="soft">Analysing {title}…</p>}
      {failure.value && (
        <p class="error" role="alert">
          {failure.value}
        </p>
      )}
      {analysis && !failure.value && (
        <>
          {shown.value!.isModel && <OwnFit analysis={analysis} />}
          {analysis.eigenvectors && <Explorer analysis={analysis} tolerance={scaled} />}
          <Anatomy analysis={analysis} tolerance={scaled} />
        </>
      )}
    </div>
  );
}
