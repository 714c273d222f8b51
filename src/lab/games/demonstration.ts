// Plays a game's solution, apart from the player's own moves.

import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Game } from "./games.ts";
import { type Play, replay, solution } from "./rules.ts";

const MILLISECONDS_PER_SEGMENT = 1100;

interface Demonstration {
  readonly play: Play;
  readonly finished: boolean;
}

/** The current frame, or null if `running` is false. */
export function useDemonstration(game: Game, running: boolean): Demonstration | null {
  const frame = useSignal<Demonstration | null>(null);
  useEffect(() => {
    let stopped = !running;
    const animate = async (): Promise<void> => {
      const route = await solution(game);
      const began = performance.now();
      const draw = (): void => {
        if (stopped) return;
        const progress = (performance.now() - began) / MILLISECONDS_PER_SEGMENT;
        frame.value = { play: replay(game, route, progress), finished: progress >= route.length - 1 };
        if (!frame.value.finished) requestAnimationFrame(draw);
      };
      draw();
    };
    if (running) void animate();
    return () => {
      stopped = true;
      frame.value = null;
    };
  }, [game, running, frame]);
  return running ? frame.value : null;
}
