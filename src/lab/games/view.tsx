import type { JSX } from "preact";

export function GamesView(): JSX.Element {
  return <h2>Games</h2>;
}
