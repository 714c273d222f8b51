import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { drawFigure, type Figure } from "../../figures.ts";

/** One of the report's figures. It is drawn after the frame, in a task of its own, so that several never block input. */
export function FigureView({ figure }: { readonly figure: Figure }): JSX.Element {
  const holder = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const timer = setTimeout(() => holder.current?.replaceChildren(drawFigure(figure)));
    return () => clearTimeout(timer);
  }, [figure]);
  return (
    <figure>
      <h3>{figure.title}</h3>
      <div ref={holder} />
      <figcaption>{figure.caption}</figcaption>
    </figure>
  );
}
