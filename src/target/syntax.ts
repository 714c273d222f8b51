// A formula as it was written, and its plain text: that has every * and leaves no order of operations in doubt.

export type Operator = "+" | "-" | "*" | "/" | "^";

export const RELATIONS = ["<", "<=", ">", ">=", "==", "!="] as const;
export type Relation = (typeof RELATIONS)[number];

export type Syntax =
  | { readonly kind: "number"; readonly value: number }
  | { readonly kind: "name"; readonly name: string }
  | { readonly kind: "call"; readonly name: string; readonly args: readonly Syntax[] }
  /** A relation stands between each two neighbours, as in 0 < x <= 1. */
  | { readonly kind: "comparison"; readonly relations: readonly Relation[]; readonly sides: readonly Syntax[] }
  | { readonly kind: "minus"; readonly of: Syntax }
  | { readonly kind: "operator"; readonly operator: Operator; readonly left: Syntax; readonly right: Syntax };

type Outermost = Operator | "minus";

/** The operands that get brackets, on the left and on the right. Those of (a/b)*c and a^(b^c) are for the reader. */
const BRACKETED: Record<Operator, readonly [readonly Outermost[], readonly Outermost[]]> = {
  "+": [[], ["+", "-"]],
  "-": [[], ["+", "-"]],
  "*": [
    ["+", "-", "/"],
    ["+", "-", "*", "/"],
  ],
  "/": [
    ["+", "-", "/"],
    ["+", "-", "*", "/"],
  ],
  "^": [
    ["+", "-", "*", "/", "^", "minus"],
    ["+", "-", "*", "/", "^"],
  ],
};

function operand(syntax: Syntax, bracketed: readonly Outermost[], followsSign: boolean): string {
  const text = plainText(syntax);
  const outermost = syntax.kind === "operator" ? syntax.operator : syntax.kind;
  const bindsLoosely = outermost === "comparison" || bracketed.some((kind) => kind === outermost);
  return bindsLoosely || (followsSign && text.startsWith("-")) ? `(${text})` : text;
}

export function plainText(syntax: Syntax): string {
  if (syntax.kind === "number") return String(syntax.value);
  if (syntax.kind === "name") return syntax.name;
  if (syntax.kind === "call") return `${syntax.name}(${syntax.args.map(plainText).join(", ")})`;
  if (syntax.kind === "minus") return `-${operand(syntax.of, BRACKETED["*"][1], true)}`;
  if (syntax.kind === "comparison") {
    const sides = syntax.sides.map((side) => operand(side, [], false));
    return sides.reduce((text, side, k) => `${text} ${syntax.relations[k - 1]} ${side}`);
  }
  const { operator, left, right } = syntax;
  const sign = operator === "+" || operator === "-" ? ` ${operator} ` : operator;
  return operand(left, BRACKETED[operator][0], false) + sign + operand(right, BRACKETED[operator][1], true);
}
