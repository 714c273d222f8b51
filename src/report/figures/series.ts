import type { Bound } from "../../bound/prove.ts";
import type { History } from "../../judge/measure.ts";
import type { Geometry } from "../../geometry/geometry.ts";
import type { Network } from "../../model/network.ts";
import type { Study } from "../../study/result.ts";
import { shapeLabel } from "../labels.ts";
import { type LegendEntry, seriesColour, WINNER } from "./figure.ts";

/** A network as it appears in several figures, always in the same colour. */
export interface Series extends LegendEntry, Geometry {
  /** A few characters, for a tick. */
  readonly tick: string;
  readonly network: Network;
  readonly history?: History;
  readonly bound?: Bound | null;
}

const MOST_SHOWN = 6;

/** The winner, and then the first of the Top-K. */
export function studySeries({ best, classes: [{ top }] }: Study): Series[] {
  const ranked = top
    .slice(0, MOST_SHOWN)
    .map((fit, k) => ({ ...fit, tick: `#${k + 1}`, label: `#${k + 1} ${shapeLabel(fit)}`, colour: seriesColour(k) }));
  return best ? [{ ...best, tick: "winner", label: `winner, ${shapeLabel(best)}`, colour: WINNER }, ...ranked] : ranked;
}
