import { expect, test } from "vitest";
import { diagramFigure, figureToSvg, fitFigures, splineFigure } from "../../src/figures.ts";
import { Probe } from "../../src/lab/inspector/probe.ts";
import { encodedAs, LOG, NEGATIVE, powerLaw } from "../support/encoded.ts";
import { layer, networkOf, spaced } from "../support/networks.ts";

const dataOf = (figure) => figure.plot.marks.flat(Infinity).map((mark) => mark?.data);

test.each([LOG, NEGATIVE])("curves have log axes and relative residuals (%j)", (column) => {
  const sign = column.negative ? -1 : 1;
  const domain = sign > 0 ? [1e-4, 1e4] : [-1e4, -1e-4];
  const network = encodedAs(powerLaw(2, 1.01, domain), [column], [column]);
  const x = spaced(-4, 4, 321).map((power) => sign * 10 ** (sign * power));
  const y = x.map((value) => [sign * value * value]);
  const scene = {
    target: { ...network.fittedTo, encoding: network.encoding },
    preview: { x: x.map((value) => [value]), y, slices: [y] },
  };
  const [slice, residuals] = fitFigures(scene, [{ label: "fit", colour: "red", network }]);
  expect([slice, residuals].flatMap(({ plot }) => [plot.x.type, plot.y.type])).toEqual([
    "log",
    "log",
    "log",
    undefined,
  ]);
  expect(dataOf(slice)[1]).toBeAllclose(
    x.map((value, i) => [value, 1.01 * y[i][0]]),
    { relative: 1e-12 },
  );
  expect(dataOf(residuals)[1]).toBeAllclose(
    x.map((value) => [value, sign * 0.01]),
    { relative: 1e-10 },
  );
  expect(figureToSvg(slice).match(/<circle/g)).toHaveLength(321);
});

test("the diagram marks log scales", () => {
  const svg = figureToSvg(diagramFigure(encodedAs(powerLaw(2, 1, [1, 2]), [LOG], [NEGATIVE])));
  for (const text of [">log x<", ">log(−y)<", ">log scale<"]) expect(svg).toContain(text);
});

test("a spline's rays add up to the logarithm", () => {
  const network = encodedAs(networkOf(layer([[1]], "relu", [-1]), layer([[2]])), [LOG], [LOG]);
  const figure = splineFigure(network, [1, Math.exp(3)]);
  expect(dataOf(figure)[1]).toBeAllclose([1, 0, Math.E, 0, Math.exp(3), 4], { absolute: 1e-13 });
  expect([figure.plot.x.type, figure.plot.y.label]).toEqual(["log", "log y"]);
});

test("the lab measures a step in the logarithm, however large", () => {
  const network = powerLaw(4000, 1, [1, 2]);
  const gaussNewton = { eigenvalues: [2] };
  const analysis = { network, parameters: 2, preview: { x: [[1], [2]] }, eigenvectors: [[0, 1]], gaussNewton };
  const { stop } = new Probe(analysis, false, 1000).reached(0, 1);
  const [bias] = stop.network.layers[0].biases;
  expect(bias).toBeGreaterThan(40);
  expect(stop.change).toBeAllclose(bias, { relative: 1e-12 });
});
