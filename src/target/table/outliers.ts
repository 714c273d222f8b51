// A value so far from the rest of its column that it would decide any fit by itself.

import { brief, counted, grouped, quoted } from "../../model/text.ts";
import type { Column } from "./table.ts";

/** An outlier lies this many times the other values' whole range away from them. */
const OUTLIER_DISTANCE = 20;
const FEWEST_ROWS = 10;
const MOST_SHARE = 0.05;

/** Only the highest or the lowest value can be wild. It may repeat, as a code for a missing value does. */
export function outlierNotes({ name, values }: Column): string[] {
  let [low, high] = [Infinity, -Infinity];
  for (let i = 0; i < values.length; i++) {
    if (values[i] < low) low = values[i];
    if (values[i] > high) high = values[i];
  }
  return [low, high].flatMap((extreme) => {
    let [from, to, count] = [Infinity, -Infinity, 0];
    for (let i = 0; i < values.length; i++) {
      if (values[i] === extreme) count++;
      else if (values[i] < from || values[i] > to) [from, to] = [Math.min(from, values[i]), Math.max(to, values[i])];
    }
    const isWild = to > from && Math.max(from - extreme, extreme - to) > OUTLIER_DISTANCE * (to - from);
    if (!isWild || values.length < FEWEST_ROWS || count > Math.max(1, MOST_SHARE * values.length)) return [];
    const others = count > 1 ? `, and in ${counted(count - 1, "other")}` : "";
    return [
      `${quoted(name)} is ${extreme} in data row ${grouped(values.indexOf(extreme) + 1)}${others}, while the rest lie from ${brief(from)} to ` +
        `${brief(to)}. That will rule the fit. If it is no real value, add --missing=${extreme}.`,
    ];
  });
}
