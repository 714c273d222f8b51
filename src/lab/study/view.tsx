import type { JSX } from "preact";

export function StudyView(): JSX.Element {
  return <h2>Study</h2>;
}
