import { parseHTML } from "linkedom";
import { drawFigure, type Figure } from "./figures/figure.ts";

/** A figure as the text of an SVG file. It needs no browser. */
export function figureToSvg(figure: Figure, width?: number): string {
  const { document } = parseHTML("<!doctype html><html></html>") as unknown as { document: Document };
  // A hundredth of a pixel is plenty, and the rest would double the size.
  return drawFigure(figure, { document, width }).outerHTML.replace(
    / (d|transform|c?[xy][12]?|width|height)="[^"<>]*"(?=[^<]*>)/g,
    (attribute) => attribute.replace(/(\.\d\d)\d+/g, "$1"),
  );
}
