// The order of layers in a file that keeps none: from the numbers in their names, and from their shapes.

import { InputError } from "../../model/errors.ts";
import { quoted } from "../../model/text.ts";

interface Named {
  readonly name: string;
  readonly weights: readonly (readonly number[])[];
}

/** The start of an order, as its last layer and what came before. */
interface Start<Layer> {
  /** How many layers of each family it has used. */
  readonly used: readonly number[];
  readonly isAmbiguous: boolean;
  readonly last?: Layer;
  readonly before?: Start<Layer>;
}

/** Only many layers with unrelated names and equal widths need more. */
const MOST_WORK = 2_000_000;

/** Layers whose names differ only in numbers, in numeric order. */
function familiesOf<Layer extends Named>(layers: readonly Layer[]): Layer[][] {
  const key = ({ name }: Layer): string => name.replace(/\d+/g, (digits) => digits.padStart(16, "0"));
  const families = new Map<string, Layer[]>();
  for (const layer of layers.toSorted((a, b) => (key(a) < key(b) ? -1 : 1))) {
    const pattern = layer.name.replace(/\d+/g, "0");
    if (!families.get(pattern)?.push(layer)) families.set(pattern, [layer]);
  }
  return [...families.values()];
}

/** The one way to interleave the families so that each layer takes what the one before it gives. */
function interleave<Layer extends Named>(families: readonly Layer[][]): Layer[] | "none" | "unknown" {
  let starts: Start<Layer>[] = [{ used: families.map(() => 0), isAmbiguous: false }];
  let work = 0;
  for (let left = families.flat().length; left > 0; left--) {
    const longer = new Map<string, Start<Layer>>();
    for (const before of starts)
      for (const [k, family] of families.entries()) {
        const last = family.at(before.used[k]);
        const fits = last && (!before.last || before.last.weights.length === last.weights[0].length);
        if ((work += fits ? families.length : 1) > MOST_WORK) return "unknown";
        if (!fits) continue;
        const used = before.used.with(k, before.used[k] + 1);
        const state = `${used.join()} ${last.weights.length}`;
        longer.set(state, { used, last, before, isAmbiguous: before.isAmbiguous || longer.has(state) });
      }
    starts = [...longer.values()];
  }
  if (starts.length === 0) return "none";
  if (starts.length > 1 || starts[0].isAmbiguous) return "unknown";
  const order: Layer[] = [];
  for (let at: Start<Layer> | undefined = starts[0]; at?.last; at = at.before) order.push(at.last);
  return order.toReversed();
}

export function orderLayers<Layer extends Named>(layers: readonly Layer[]): Layer[] {
  const families = familiesOf(layers);
  if (families.length === 1) return families[0];
  let order = interleave(families);
  // Where the numbers contradict the shapes, they do not count the layers.
  if (order === "none") order = interleave(layers.map((layer) => [layer]));
  if (typeof order !== "string") return order;
  const names = layers.slice(0, 6).map(({ name }) => quoted(name));
  throw new InputError(
    `Neither names nor shapes give the order of ${names.join(", ")}. Number the layers as nn.Sequential does, or export to ONNX.`,
  );
}
