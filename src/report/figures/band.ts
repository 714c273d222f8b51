import * as Plot from "@observablehq/plot";
import { decoded, encoded } from "../../engine/encode.ts";
import { outputsOf } from "../../engine/passes.ts";
import { bandAround, meanAndSpread } from "../../judge/band.ts";
import { levelsOf } from "../../model/encoding.ts";
import { columnOf, toMatrix } from "../../model/matrix.ts";
import type { Study } from "../../study/result.ts";
import { slicePoints } from "../../target/points.ts";
import { points } from "./curves.ts";
import { axis, COLOURS, columnAxis, type Figure } from "./figure.ts";

const LEVEL = 0.95;

/** The class's prediction of the first output, with its band: along one numeric input, or else against what it predicts for the rows. */
export function bandFigures({ ensemble, target, preview }: Study): Figure[] {
  const { encoding, inputs, outputs, domain } = target;
  const calibration = ensemble?.accuracy?.calibration;
  if (!calibration || encoding?.link || LEVEL * (calibration.residuals[0].length + 1) > calibration.residuals[0].length)
    return [];
  const alone = inputs.length === 1 && !levelsOf(encoding?.inputs[0]);
  const given = alone ? slicePoints(domain, encoding)[0] : toMatrix(preview.x, "x");
  const x = encoded(encoding?.inputs, given);
  const together = meanAndSpread(ensemble.members.map((member) => outputsOf(member, x)));
  const [middle, lower, upper] = [
    decoded(encoding?.outputs, together.mean),
    ...bandAround(together, x, LEVEL, calibration, encoding),
  ].map((values) => columnOf(values, 0));
  const along = alone ? given.data : middle;
  // Against the prediction itself, a band would be too thin to see.
  const base = alone ? middle.map(() => 0) : middle;
  const rows = Array.from(along, (at, i) => ({
    at,
    middle: middle[i] - base[i],
    lower: lower[i] - base[i],
    upper: upper[i] - base[i],
  })).sort((a, b) => a.at - b.at);
  const data = points(
    alone ? preview.x.flat() : middle,
    preview.y.map(([y], i) => (alone ? y : y - middle[i])),
  );
  return [
    {
      name: "band",
      title: "The class, with its band",
      caption:
        "A new observation should fall in the band 19 times in 20. The dots were trained on, so more of them may.",
      legend: [
        { label: "data", colour: COLOURS.grey, glyph: "●" },
        { label: "class", colour: COLOURS.blue },
        { label: "95% band", colour: `${COLOURS.blue}60`, glyph: "■" },
      ],
      plot: {
        x: alone
          ? columnAxis(inputs[0], encoding?.inputs[0], domain[0])
          : columnAxis(`predicted ${outputs[0]}`, encoding?.outputs[0], [...middle]),
        y: alone
          ? columnAxis(outputs[0], encoding?.outputs[0], [...lower, ...upper, ...data.map(([, y]) => y)], {
              grid: true,
            })
          : axis("observed minus predicted", { grid: true }),
        marks: [
          Plot.areaY(rows, { x: "at", y1: "lower", y2: "upper", fill: COLOURS.blue, fillOpacity: 0.25 }),
          Plot.dot(data, { r: 2.2, fill: COLOURS.grey, fillOpacity: 0.7 }),
          Plot.line(rows, { x: "at", y: "middle", stroke: COLOURS.blue, strokeWidth: 2 }),
        ],
      },
    },
  ];
}
