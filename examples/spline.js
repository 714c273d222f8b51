// Draws three segments as the sum of three ReLU units.

import { splineThrough } from "sloppynet";
import { splineFigure } from "sloppynet/figures";
import { saveFigure } from "./output.js";

const network = splineThrough([
  [-3, -1],
  [-1, 0],
  [1, 2],
  [3, -2],
]);
saveFigure("docs/images", "spline", splineFigure(network, [-3, 3]));
