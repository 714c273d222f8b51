import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { COLOURS, diagramFigure, spectrumFigure } from "../../figures.ts";
import type { Analysis, LibraryWorker, Network, Target, TargetOptions } from "../../index.ts";
import { FigureView } from "../shared/figure.tsx";
import { Explorer } from "./explorer.tsx";

interface InspectorProps {
  /** Such as "tanh 3, seed 0". */
  readonly title: string;
  readonly network: Network;
  /** What `analyze` is given. */
  readonly target: Target;
  readonly targetOptions: TargetOptions;
  readonly tolerance: number;
  /** For the analysis. It is not the one that the study runs in, so it is never busy for long. */
  readonly worker: LibraryWorker;
}

/** While a study runs, the network on show can change many times a second. */
const SETTLE_MS = 80;

function Anatomy({ analysis, tolerance }: { readonly analysis: Analysis; readonly tolerance: number }): JSX.Element {
  const diagram = useMemo(() => diagramFigure(analysis.network), [analysis]);
  const series = [{ ...analysis, tick: "this one", label: "network", colour: COLOURS.blue }];
  const hessian = useMemo(() => spectrumFigure("hessian", series, tolerance), [analysis]);
  const gaussNewton = useMemo(() => spectrumFigure("gaussNewton", series, tolerance), [analysis, tolerance]);
  return (
    <div class="columns">
      <FigureView figure={diagram} />
      <FigureView figure={hessian} />
      <FigureView figure={gaussNewton} />
    </div>
  );
}

/** One network: its curve, diagram and spectrum, and a way to move it along each of its directions. */
export function Inspector({ title, network, target, targetOptions, tolerance, worker }: InspectorProps): JSX.Element {
  const shown = useSignal<{ title: string; analysis: Analysis } | null>(null);
  const failure = useSignal("");
  useEffect(() => {
    let wanted = true;
    const timer = setTimeout(() => {
      worker.analyze(network, target, { ...targetOptions, eigenvectors: true }).then(
        (analysis) => wanted && ([shown.value, failure.value] = [{ title, analysis }, ""]),
        (error: Error) => wanted && (failure.value = error.message),
      );
    }, SETTLE_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [network, target, JSON.stringify(targetOptions), worker]);
  const analysis = shown.value?.analysis;
  return (
    <div class="inspector">
      <h2>Inside {shown.value?.title ?? title}</h2>
      {failure.value && (
        <p class="error" role="alert">
          {failure.value}
        </p>
      )}
      {analysis && !failure.value && (
        <>
          {analysis.eigenvectors && <Explorer analysis={analysis} tolerance={tolerance} />}
          <Anatomy analysis={analysis} tolerance={tolerance} />
        </>
      )}
    </div>
  );
}
