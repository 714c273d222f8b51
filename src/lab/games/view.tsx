// Eight games about changing a network's weights without changing its function.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { useDemonstration } from "./demonstration.ts";
import { type Game, GAMES } from "./games.ts";
import { type Board, FunctionPanel, WeightPanels } from "./panels.tsx";
import { progress, update } from "./progress.ts";
import { advance, begin, isWon, onTarget, type Play, rewind, traced } from "./rules.ts";
import { placed, steerKey, steerPointer } from "./steering.ts";
import { curveOf, unitsIn } from "./weights.ts";
import "./games.css";

const PAIRS = [
  [0, 1],
  [0, 2],
  [1, 2],
];

function statusOf(game: Game, play: Play): { readonly text: string; readonly tone?: "won" | "lost" } {
  if (isWon(game, play)) return { text: `Solved! ${game.lesson}`, tone: "won" };
  if (play.leftAt)
    return { text: "The function changed on the way. Rewind to just before it did, or reset.", tone: "lost" };
  const curve = onTarget(game, play) ? "The curve is on the target." : "The curve is off the target.";
  if (game.rule === "trace") return { text: `${curve} Traced: ${Math.floor(100 * traced(game, play))}%.` };
  return { text: game.rule === "match" ? curve : `${curve} The units are not yet at their goal.` };
}

function Round({ game }: { readonly game: Game }): JSX.Element {
  const current = (): Play => progress.value.plays[game.name] ?? begin(game);
  const setPlay = (play: Play): void => {
    const { plays, solved } = progress.value;
    update({
      plays: { ...plays, [game.name]: play },
      solved: isWon(game, play) ? [...new Set([...solved, game.name])] : solved,
    });
  };
  const boardElement = useRef<HTMLDivElement>(null);
  const guides = useSignal(game.rule === "walk");
  const hints = useSignal(0);
  const pair = useSignal(PAIRS[0]);
  const showing = useSignal(false);
  const shown = useDemonstration(game, showing.value);
  const board: Board = {
    game,
    play: shown?.play ?? current(),
    guides: guides.value,
    onMove: (axes, to, byKey) => {
      if (showing.value) return;
      const { at } = current();
      const route = (byKey ? steerKey : steerPointer)(curveOf(game.goal), at, axes, placed(at, axes, to));
      setPlay(route.reduce((before, next) => advance(game, before, next), current()));
    },
  };
  const restart = (from: Play): void => {
    setPlay(from);
    showing.value = false;
  };
  const status: ReturnType<typeof statusOf> = shown
    ? { text: shown.finished ? "That is one way. Switch off “Show me” to take your turn." : "Showing a solution…" }
    : statusOf(game, current());
  return (
    <section class="card" aria-label={game.name}>
      <h2>{game.name}</h2>
      <p>{game.task}</p>
      <div class="row">
        <button onClick={() => restart(begin(game))}>Reset</button>
        {game.rule === "walk" && (
          <button disabled={!current().leftAt} onClick={() => restart(rewind(current()))}>
            Rewind
          </button>
        )}
        <button aria-pressed={guides.value} onClick={() => (guides.value = !guides.value)}>
          Guides
        </button>
        <button disabled={hints.value === game.hints.length} onClick={() => hints.value++}>
          Hint
        </button>
        <button
          aria-pressed={showing.value}
          onClick={() => {
            showing.value = !showing.value;
            // On a phone the planes lie below the buttons' screen.
            const isCutOff =
              boardElement.current!.querySelector(".game-planes figure")!.getBoundingClientRect().bottom > innerHeight;
            if (showing.value && isCutOff) boardElement.current!.scrollIntoView();
          }}
        >
          Show me
        </button>
        {unitsIn(game.start).length > 2 && (
          <label>
            Move together{" "}
            <select onChange={(event) => (pair.value = PAIRS[event.currentTarget.selectedIndex])}>
              {PAIRS.map(([first, second]) => (
                <option key={`${first}${second}`}>{`units ${first + 1} and ${second + 1}`}</option>
              ))}
            </select>
          </label>
        )}
      </div>
      <ol class="game-hints" aria-label="Hints" aria-live="polite">
        {game.hints.slice(0, hints.value).map((hint) => (
          <li key={hint}>{hint}</li>
        ))}
      </ol>
      <div class="game-board" ref={boardElement}>
        <div class="game-result">
          <FunctionPanel {...board} />
          <p role="status" class={status.tone}>
            {status.text}
          </p>
        </div>
        <WeightPanels {...board} pair={pair.value} />
      </div>
    </section>
  );
}

export function GamesView(): JSX.Element {
  const { current, solved } = progress.value;
  const game = GAMES.find(({ name }) => name === current) ?? GAMES[0];
  return (
    <>
      <p>
        Many weights give one function: together they are its <em>fibre</em>. Explore it for{" "}
        <span class="game-formula">f(x) = Σ aᵢ·tanh(bᵢ·x)</span>, where each hidden unit is a point (a, b).
      </p>
      <div class="row game-list" role="group" aria-label="Games">
        {GAMES.map((one, k) => (
          <button key={one.name} aria-pressed={one === game} onClick={() => update({ current: one.name })}>
            {solved.includes(one.name) ? (
              <span class="game-badge won" role="img" aria-label="Solved:">
                ✓
              </span>
            ) : (
              <span class="game-badge">{k + 1}</span>
            )}{" "}
            {one.name}
          </button>
        ))}
      </div>
      <Round key={game.name} game={game} />
      <p class="soft">
        Drag a point, or Tab to it and press the arrow keys, which follow a diagonal where that keeps the function.
        Moves that keep it leave a trail. Guides ring each goal and dot the lines that are safe. The idea comes from
        Farrugia-Roberts's “Hidden unit acrobatics”.
      </p>
    </>
  );
}
