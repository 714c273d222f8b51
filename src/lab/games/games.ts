// The eight games.

import { flipUnit, swapUnits } from "../../index.ts";
import { type Segment, toNetwork, toWeights, type Weights } from "./weights.ts";

export interface Game {
  readonly name: string;
  readonly task: string;
  readonly hints: readonly string[];
  /** What winning shows. */
  readonly lesson: string;
  /** Win by matching the function, jumping to the goal, tracing the lines, or walking to the goal inside the fibre. */
  readonly rule: "match" | "jump" | "trace" | "walk";
  readonly start: Weights;
  /** Its function is the target, and a demonstration ends on it. */
  readonly goal: Weights;
  readonly lines?: readonly Segment[];
  /** The planes in which two units move together. */
  readonly paired?: readonly ("a" | "b")[];
}

type Ends = Pick<Game, "start" | "goal">;
const flipping = (...start: Weights): Ends => ({ start, goal: toWeights(flipUnit(toNetwork(start), 0)) });
const swapping = (...start: Weights): Ends => ({ start, goal: toWeights(swapUnits(toNetwork(start), 0, 1)) });
const tracing = (...lines: Segment[]): Pick<Game, "rule" | "lines" | "goal"> => ({
  rule: "trace",
  lines,
  goal: lines[lines.length - 1][1],
});

export const GAMES: readonly Game[] = [
  {
    name: "Warm-up",
    task: "One unit computes a·tanh(b·x). Move its point until the solid curve covers the dashed one.",
    hints: ["a sets the height at which the curve levels off, and b how soon it gets there.", "Try a = 1.5, b = 1."],
    lesson: "One point in the plane is one S-shaped curve.",
    rule: "match",
    start: [0.5, 2],
    goal: [1.5, 1],
  },
  {
    name: "Flip",
    task: "The curves already agree. Exactly one other point gives this curve: find it.",
    hints: ["Negating either weight turns the curve upside down.", "So negate both: go to (−1.5, −1)."],
    lesson: "tanh is odd, so the two signs cancel. On the way, though, the function had to change.",
    rule: "jump",
    ...flipping(1.5, 1),
  },
  {
    name: "Swap",
    task: "Two units add up to the target. Make each do the other's job.",
    hints: ["A sum is the same in any order.", "Take unit 1 to (−1, 0.5) and unit 2 to (1.5, 1.5)."],
    lesson: "With flips and swaps, h units can write one function in up to h!·2ʰ ways.",
    rule: "jump",
    ...swapping(1.5, 1.5, -1, 0.5),
  },
  {
    name: "Silent units",
    task: "The target is zero everywhere. Trace every point that gives it, out to ±2.",
    hints: ["If one weight is 0, the other does not matter.", "Run along both axes, and turn where they cross."],
    lesson: "A silent unit can slide along either axis unnoticed.",
    start: [0, 1],
    ...tracing(
      [
        [0, 2],
        [0, -2],
      ],
      [
        [-2, 0],
        [2, 0],
      ],
    ),
  },
  {
    name: "Matching units",
    task: "Both units have b = 1. Trace the outgoing weights that keep the curve, from a₁ = −1 to a₁ = 2.",
    hints: ["Whatever one unit gives up, the other must take.", "In the (a₁, a₂) plane, follow a₁ + a₂ = 1."],
    lesson: "Units with equal incoming weights act as one: only a₁ + a₂ counts.",
    start: [1, 1, 0, 1],
    ...tracing([
      [-1, 1, 2, 1],
      [2, 1, -1, 1],
    ]),
    paired: ["a"],
  },
  {
    name: "Opposite units",
    task: "Now b₁ = 1 and b₂ = −1. Trace the outgoing weights that keep the curve, from a₁ = −1 to a₁ = 2.",
    hints: ["Unit 2 is upside down, so the two must grow together.", "In the (a₁, a₂) plane, follow a₁ − a₂ = 1."],
    lesson: "Units with opposite incoming weights act as one too: only a₁ − a₂ counts.",
    start: [1, 1, 0, -1],
    ...tracing([
      [-1, 1, -2, -1],
      [2, 1, 1, -1],
    ]),
    paired: ["a"],
  },
  {
    name: "Continuous flip",
    task: "Take unit 1 to (−1, −1) without ever changing the curve. Unit 2 is a spare, and must end where it began.",
    hints: [
      "Unit 2 is silent, so slide it to b₂ = −1.",
      "Hand the work over: take (a₁, a₂) diagonally to (0, −1).",
      "That frees unit 1. Slide it to b₁ = −1.",
      "Hand the work back, to (a₁, a₂) = (−1, 0), and slide unit 2 to b₂ = 0.",
    ],
    lesson: "One spare unit turns a flip from a jump into a walk.",
    rule: "walk",
    ...flipping(1, 1, 0, 0),
    paired: ["a", "b"],
  },
  {
    name: "Continuous swap",
    task: "Exchange units 1 and 2 without ever changing the curve. Unit 3 is a spare, and must end where it began.",
    hints: [
      "Slide unit 3 to b₃ = 1.5. Choose units 1 and 3, and take (a₁, a₃) diagonally to (0, 1.5).",
      "Slide unit 1 to b₁ = 0.5. Choose units 1 and 2, and take (a₁, a₂) to (−1, 0).",
      "Slide unit 2 to b₂ = 1.5. Choose units 2 and 3, and take (a₂, a₃) to (1.5, 0).",
      "Slide unit 3 back to b₃ = 0.",
    ],
    lesson: "With a unit to spare, all the ways to write a function are joined by straight segments.",
    rule: "walk",
    ...swapping(1.5, 1.5, -1, 0.5, 0, 0),
    paired: ["a", "b"],
  },
];
