// The order of operations. From the loosest to the tightest:
//
//   compared sums joined by <, <=, >, >=, == or !=; 0 < x < 1 is both comparisons at once
//   sum      products joined by + and -, from the left
//   product  signed powers joined by *, / or nothing, from the left
//   signed   -x^2 is -(x^2)
//   power    from the right; an exponent is one signed power, so e^2x is (e^2)*x
//   primary  a number, a name, a call, (…), |…| or √ before a primary
//
// Where people read the same tokens in two ways, the reader notes a fork. The formula is read again with the other
// branch taken, and refused with both readings if that makes sense too.

import { InputError } from "../model/errors.ts";
import { checkLimit } from "../model/limits.ts";
import { quoted } from "../model/text.ts";
import { ambiguous, type Token, unreadable } from "./notation.ts";
import { type Operator, plainText, type Relation, RELATIONS, type Syntax } from "./syntax.ts";
import { FUNCTIONS } from "./vocabulary.ts";

export const COMMA_ADVICE = "A comma separates a function's arguments: write 1.5 with a point, and ; between outputs";

const join = (operator: Operator, left: Syntax, right: Syntax): Syntax => ({ kind: "operator", operator, left, right });
const call = (name: string, ...args: Syntax[]): Syntax => ({ kind: "call", name, args });

function startsValue(token: Token | undefined): boolean {
  return token?.kind === "number" || token?.kind === "name" || token?.text === "(" || token?.text === "√";
}

class Reader {
  /** The positions of the tokens at which another reading begins. */
  readonly forks = new Set<number>();
  private readonly tokens: readonly Token[];
  private readonly typed: string;
  private readonly otherAt: number | undefined;
  /** The sign that will close each open bracket or bar. */
  private readonly closers: string[] = [];
  private at = 0;
  private chainsRead = 0;

  constructor(tokens: readonly Token[], typed: string, otherAt?: number) {
    this.tokens = tokens;
    this.typed = typed;
    this.otherAt = otherAt;
  }

  whole(): Syntax {
    const syntax = this.compared();
    if (this.next) throw this.misplaced("an operator");
    return syntax;
  }

  private get next(): Token | undefined {
    return this.tokens[this.at];
  }

  private take(sign: string): boolean {
    const found = this.next?.text === sign;
    if (found) this.at++;
    return found;
  }

  private takesOtherBranch(at: number): boolean {
    this.forks.add(at);
    return at === this.otherAt;
  }

  private misplaced(wanted: string): InputError {
    if (!this.next) return unreadable(this.typed, `${wanted} is missing at the end`);
    const advice = this.next.text === "," ? `. ${COMMA_ADVICE}` : "";
    return unreadable(this.typed, `${quoted(this.next.text)} stands where ${wanted} should be${advice}`);
  }

  private compared(): Syntax {
    const sides = [this.sum()];
    const relations: Relation[] = [];
    const chainsBefore = this.chainsRead;
    for (let relation; (relation = RELATIONS.find((sign) => this.take(sign))); sides.push(this.sum())) {
      // A chain's middle is computed twice, so chains within chains would double the work at each level.
      if (relations.length > 0 && this.chainsRead > chainsBefore)
        throw unreadable(this.typed, "a chain of comparisons stands within another. Write one as (a < b)*(b < c)");
      relations.push(relation);
    }
    if (relations.length === 0) return sides[0];
    if (relations.length > 1) {
      this.chainsRead++;
      if (!["<", ">"].some((way) => relations.every((relation) => relation.startsWith(way))))
        throw unreadable(
          this.typed,
          "a chain of comparisons must run one way, as in 0 < x <= 1. Write (a < b)*(b != c)",
        );
    }
    return { kind: "comparison", relations, sides };
  }

  private sum(): Syntax {
    let total = this.product();
    for (;;) {
      if (this.take("+")) total = join("+", total, this.product());
      else if (this.take("-")) total = join("-", total, this.product());
      else return total;
    }
  }

  private product(): Syntax {
    let numeratorAt = this.at;
    let total = this.signed();
    for (;;) {
      if (this.take("/")) {
        const slashAt = this.at - 1;
        const divisor = this.signed();
        // Many mean x/(2pi) by x/2pi, but 1/2x has a fraction for its coefficient.
        total = join("/", total, this.isFractionFrom(numeratorAt) ? divisor : this.mayReachOn(divisor, slashAt));
      } else if (this.take("*") || this.startsFactor()) {
        numeratorAt = this.at;
        total = join("*", total, this.signed());
      } else return total;
    }
  }

  /** Whether all that was read from `start` on is one number over another. */
  private isFractionFrom(start: number): boolean {
    const shape = this.tokens.slice(start, this.at).map(({ kind, text }) => (kind === "number" ? "#" : text));
    return /^[-+]?#\/#$/.test(shape.join(""));
  }

  /** The operand of the sign at `signAt`. In the other reading it includes the factors that follow without a *. */
  private mayReachOn(first: Syntax, signAt: number): Syntax {
    let operand = first;
    while (this.startsFactor() && this.takesOtherBranch(signAt)) operand = join("*", operand, this.signed());
    return operand;
  }

  /** After a value, a bar closes one that is open. Before another value it might also open one, as in |2|x|-1|. */
  private startsFactor(): boolean {
    if (this.next?.text !== "|") return startsValue(this.next);
    return this.closers.at(-1) !== "|" || (startsValue(this.tokens[this.at + 1]) && this.takesOtherBranch(this.at));
  }

  private signed(): Syntax {
    if (this.take("-")) return { kind: "minus", of: this.signed() };
    return this.take("+") ? this.signed() : this.power(this.primary());
  }

  private power(base: Syntax): Syntax {
    if (this.take("^")) return join("^", base, this.signed());
    if (this.next?.kind !== "superscript") return base;
    const { text } = this.tokens[this.at++];
    const size: Syntax = { kind: "number", value: Math.abs(Number(text)) };
    const exponent: Syntax = text.startsWith("-") ? { kind: "minus", of: size } : size;
    const isRaisedAgain = this.next?.text === "^" || this.next?.kind === "superscript";
    return isRaisedAgain && this.takesOtherBranch(this.at - 1)
      ? join("^", base, this.power(exponent))
      : this.power(join("^", base, exponent));
  }

  private primary(): Syntax {
    if (this.take("(")) return this.enclosed(")", () => this.compared());
    if (this.take("|")) return this.enclosed("|", () => call("abs", this.compared()));
    if (this.take("√")) {
      const rootAt = this.at - 1;
      return call("sqrt", this.next?.text === "(" ? this.primary() : this.mayReachOn(this.primary(), rootAt));
    }
    if (!startsValue(this.next)) throw this.misplaced("a value");
    const { kind, text } = this.tokens[this.at++];
    if (kind === "number") return { kind, value: Number(text) };
    if (!FUNCTIONS.has(text) || !this.take("(")) return { kind: "name", name: text };
    return this.enclosed(")", () => {
      const args = [this.compared()];
      while (this.take(",")) args.push(this.compared());
      return call(text, ...args);
    });
  }

  private enclosed(closer: ")" | "|", read: () => Syntax): Syntax {
    checkLimit("formulaNesting", this.closers.push(closer), "nested brackets", "Simplify the formula.");
    const inside = read();
    if (!this.take(closer)) throw this.misplaced(closer === ")" ? "a closing parenthesis" : "a closing bar");
    this.closers.pop();
    return inside;
  }
}

function otherReading(tokens: readonly Token[], typed: string, fork: number): Syntax | null {
  try {
    return new Reader(tokens, typed, fork).whole();
  } catch (error) {
    if (error instanceof InputError) return null;
    throw error;
  }
}

/** The one reading of the tokens. Errors quote `typed`. */
export function readSyntax(tokens: readonly Token[], typed: string): Syntax {
  if (tokens.length === 0) throw new InputError(`The formula ${quoted(typed)} is empty. Try "sin(x)".`);
  const reader = new Reader(tokens, typed);
  const syntax = reader.whole();
  for (const fork of reader.forks) {
    const other = otherReading(tokens, typed, fork);
    if (other) throw ambiguous(typed, plainText(syntax), plainText(other));
  }
  return syntax;
}
