// How a game goes on, and when it is won.

import { path } from "../../index.ts";
import type { Game } from "./games.ts";
import {
  along,
  curveOf,
  keeps,
  liesOn,
  same,
  type Segment,
  segmentsOf,
  STEP,
  toNetwork,
  toWeights,
  type Weights,
} from "./weights.ts";

export interface Play {
  readonly at: Weights;
  /** The moves along which the function was the target. */
  readonly trail: readonly Segment[];
  /** Where a walk left the fibre, if it has. */
  readonly leftAt: Weights | null;
}

export function begin(game: Game): Play {
  return { at: game.start, trail: [], leftAt: null };
}

export function advance(game: Game, play: Play, to: Weights): Play {
  if (same(play.at, to)) return play;
  if (play.leftAt) return { ...play, at: to };
  const segment: Segment = [play.at, to];
  if (keeps(curveOf(game.goal), segment)) return { ...play, at: to, trail: [...play.trail, segment] };
  return { ...play, at: to, leftAt: game.rule === "walk" ? play.at : null };
}

/** Undoes every move since a walk left the fibre. */
export function rewind(play: Play): Play {
  return { ...play, at: play.leftAt ?? play.at, leftAt: null };
}

export function onTarget(game: Game, { at }: Play): boolean {
  return same(curveOf(at), curveOf(game.goal));
}

/** The fraction of the grid steps on the game's lines that the trail covers. */
export function traced({ lines = [] }: Game, { trail }: Play): number {
  const middles = lines.flatMap((line) => {
    const steps = Math.max(...line[0].map((value, k) => Math.abs(value - line[1][k]))) / STEP;
    return Array.from({ length: steps }, (_, k) => along(line, (k + 0.5) / steps));
  });
  return middles.filter((middle) => trail.some((segment) => liesOn(segment, middle))).length / middles.length;
}

export function isWon(game: Game, play: Play): boolean {
  if (game.rule === "match") return onTarget(game, play);
  if (game.rule === "trace") return traced(game, play) === 1 && onTarget(game, play);
  return !play.leftAt && same(play.at, game.goal);
}

/** The library's path through the game's stops, or the straight move where the fibre has none. */
export async function solution({ start, goal, lines }: Game): Promise<Weights[]> {
  const legs = await Promise.all(
    segmentsOf([start, ...(lines?.flat() ?? [goal])]).map(async ([from, to]) => {
      const { waypoints } = await path(toNetwork(from), toNetwork(to));
      return waypoints.length > 0 ? waypoints.slice(1).map(toWeights) : [to];
    }),
  );
  return [start, ...legs.flat()];
}

/** The play after some segments of a route, the last of them perhaps in part. */
export function replay(game: Game, route: readonly Weights[], progress: number): Play {
  return segmentsOf(route)
    .slice(0, Math.ceil(progress))
    .reduce((play, segment, k) => advance(game, play, along(segment, Math.min(1, progress - k))), begin(game));
}
