// The lab's page. It uses only the public library, and the report's figures.

import { signal } from "@preact/signals";
import { type JSX, render } from "preact";
import { GamesView } from "./games/view.tsx";
import { SplinesView } from "./splines/view.tsx";
import { StudyView } from "./study/view.tsx";
import "./style.css";

const VIEWS = { Study: StudyView, Games: GamesView, Splines: SplinesView };
type ViewName = keyof typeof VIEWS;
const NAMES = Object.keys(VIEWS) as ViewName[];

function viewInUrl(): ViewName {
  return NAMES.find((name) => location.hash === `#${name.toLowerCase()}`) ?? "Study";
}

const current = signal(viewInUrl());
addEventListener("popstate", () => (current.value = viewInUrl()));
/** A view stays mounted once it has been opened, so that leaving it loses nothing. */
const opened = new Set<ViewName>();

function Lab(): JSX.Element {
  opened.add(current.value);
  return (
    <>
      <header class="top">
        <h1>sloppynet</h1>
        <p>How many networks fit this, and how small can they be?</p>
        <nav aria-label="Views">
          {NAMES.map((name) => (
            <a key={name} href={`#${name.toLowerCase()}`} aria-current={name === current.value ? "page" : undefined}>
              {name}
            </a>
          ))}
        </nav>
      </header>
      <main>
        {NAMES.filter((name) => opened.has(name)).map((name) => {
          const View = VIEWS[name];
          return (
            <div key={name} hidden={name !== current.value}>
              <View />
            </div>
          );
        })}
      </main>
    </>
  );
}

// In a task of its own, so that loading and the first drawing do not block the page together.
setTimeout(() => {
  const root = document.getElementById("lab")!;
  root.replaceChildren();
  render(<Lab />, root);
});
