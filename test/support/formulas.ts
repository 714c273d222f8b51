// Random formulas over the whole vocabulary, as trees that the tests print and evaluate for themselves.

import * as fc from "fast-check";
import { RELATIONS } from "../../src/target/syntax.ts";
import { CONSTANTS, FUNCTIONS } from "../../src/target/vocabulary.ts";

/** A number or a name, or an operator, "minus" or a function's name followed by its operands. */
export type Tree = string | [string, ...Tree[]];

export function anyTree(leaves: fc.Arbitrary<string>, depth: number): fc.Arbitrary<Tree> {
  const leaf = fc.oneof({ arbitrary: leaves, weight: 9 }, fc.constantFrom(...CONSTANTS.keys()));
  if (depth === 0) return leaf;
  const part = anyTree(leaves, depth - 1);
  const calls = [...FUNCTIONS].map(([name, { takes }]) =>
    fc.array(part, { minLength: takes[0], maxLength: Math.min(3, takes[1]) }).map((args): Tree => [name, ...args]),
  );
  return fc.oneof(
    { arbitrary: leaf, weight: 2 },
    { arbitrary: fc.tuple(fc.constant("minus"), part), weight: 1 },
    { arbitrary: fc.tuple(fc.constantFrom("+", "-", "*", "/", "^"), part, part), weight: 6 },
    { arbitrary: fc.tuple(fc.constantFrom("abs", "sign", "floor", "ceil", "relu"), part), weight: 2 },
    { arbitrary: fc.tuple(fc.constantFrom(...RELATIONS), part, part), weight: 1 },
    {
      arbitrary: fc.tuple(fc.constant("if"), fc.tuple(fc.constantFrom(...RELATIONS), part, leaf), part, part),
      weight: 1,
    },
    { arbitrary: fc.oneof(...calls), weight: 5 },
  );
}

/** With brackets around everything, so that no order of operations matters. */
export function bracketed(tree: Tree): string {
  if (typeof tree === "string") return tree;
  const [head, ...operands] = tree;
  const parts = operands.map(bracketed);
  if (head === "minus") return `(-${parts[0]})`;
  return FUNCTIONS.has(head) ? `${head}(${parts.join(",")})` : `(${parts.join(head)})`;
}
