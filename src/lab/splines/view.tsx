import type { JSX } from "preact";

export function SplinesView(): JSX.Element {
  return <h2>Splines</h2>;
}
