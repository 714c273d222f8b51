import type { JSX } from "preact";
import type { LibraryWorker, Network, Target, TargetOptions } from "../../index.ts";

export interface InspectorProps {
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

export function Inspector({ title }: InspectorProps): JSX.Element {
  return <h2>{title}</h2>;
}
