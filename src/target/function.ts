import { InputError } from "../model/errors.ts";
import { type Matrix, toRows } from "../model/matrix.ts";

type Output = number | ArrayLike<number>;

/** Takes one argument per input, and returns a number or an array of them. It may be asynchronous. */
export type TargetFunction = (...inputs: number[]) => Output | Promise<Output>;

/** The function's outputs at each row of `x`. They need not be finite. */
export async function callFunction(target: TargetFunction, x: Matrix): Promise<Matrix> {
  const called = toRows(x).map((row) => target(...row));
  const results = (called[0] instanceof Promise ? await Promise.all(called as Promise<Output>[]) : called) as Output[];
  const columns = typeof results[0] === "object" ? results[0]?.length : 1;
  const data = new Float64Array(x.rows * (columns || 0));
  results.forEach((result, i) => {
    const values = typeof result === "object" ? Array.from(result ?? []) : [result];
    if (!columns || values.length !== columns || values.some((value) => typeof value !== "number")) {
      throw new InputError("The function must return a number, or an array of numbers of one length, for every input.");
    }
    data.set(values, i * columns);
  });
  return { rows: x.rows, columns, data };
}
