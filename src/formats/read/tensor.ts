// Stored numbers, widened to float64.

import { InputError } from "../../model/errors.ts";
import { checkLimit, LIMITS } from "../../model/limits.ts";
import { counted, quoted } from "../../model/text.ts";

export interface Tensor {
  readonly name: string;
  readonly shape: readonly number[];
  readonly values: readonly number[];
}

function float16(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  if (exponent === 31) return NaN;
  const steps = exponent === 0 ? fraction : (1024 + fraction) * (1 << (exponent - 1));
  return (bits >> 15 ? -steps : steps) / (1 << 24);
}

const scratch = new DataView(new ArrayBuffer(4));

function bfloat16(bits: number): number {
  scratch.setUint32(0, bits << 16);
  return scratch.getFloat32(0);
}

export const FROM_16_BITS = { F16: float16, BF16: bfloat16 };

const ELEMENTS = {
  F64: [8, (view, at) => view.getFloat64(at, true)],
  F32: [4, (view, at) => view.getFloat32(at, true)],
  F16: [2, (view, at) => float16(view.getUint16(at, true))],
  BF16: [2, (view, at) => bfloat16(view.getUint16(at, true))],
  I64: [8, (view, at) => Number(view.getBigInt64(at, true))],
  I32: [4, (view, at) => view.getInt32(at, true)],
  BOOL: [1, (view, at) => view.getUint8(at)],
} satisfies Record<string, [number, (view: DataView, at: number) => number]>;

export type ElementType = keyof typeof ELEMENTS;

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

export function tensorError(name: string, fault: string): InputError {
  return new InputError(`Tensor ${quoted(name)} ${fault}.`);
}

export function checkNumberCount(count: number, place: string): void {
  checkLimit("parameters", count, `numbers in ${place}`, "sloppynet is for small networks.");
}

/** Each operator may handle every number again, so the total has a limit of its own. */
export function checkWork(count: number): void {
  if (count > LIMITS.graphNumbers)
    throw new InputError("Its operators handle too many numbers. sloppynet is for small networks.");
}

export function productOf(lengths: readonly number[]): number {
  return lengths.reduce((product, length) => product * length, 1);
}

export function stridesOf(shape: readonly number[]): number[] {
  return shape.map((_, axis) => productOf(shape.slice(axis + 1)));
}

export function shapeText(shape: readonly number[]): string {
  return `[${shape.slice(0, 8).join(", ")}]`;
}

/** How many numbers a shape holds, if that is within the limit. */
export function sizeOf(name: string, shape: readonly number[]): number {
  if (shape.some((length) => length < 1)) throw tensorError(name, "is empty");
  const size = productOf(shape);
  checkNumberCount(size, `tensor ${quoted(name)}`);
  return size;
}

export function tensorOf(name: string, shape: readonly number[], values: readonly number[]): Tensor {
  const size = sizeOf(name, shape);
  if (values.length !== size) throw tensorError(name, `has ${counted(values.length, "number")} but needs ${size}`);
  if (!values.every(Number.isFinite)) throw tensorError(name, "holds a number that is not finite");
  return { name, shape, values };
}

/** Both formats store numbers little-endian, row by row. */
export function decodeTensor(name: string, shape: readonly number[], type: ElementType, bytes: Uint8Array): Tensor {
  const [length, [width, read], view] = [sizeOf(name, shape), ELEMENTS[type], viewOf(bytes)];
  if (bytes.length !== length * width)
    throw tensorError(name, `has ${counted(bytes.length, "byte")} but needs ${length * width}`);
  return tensorOf(
    name,
    shape,
    Array.from({ length }, (_, k) => read(view, k * width)),
  );
}

export function rowsOf({ name, shape, values }: Tensor, transposed = false): number[][] {
  if (shape.length !== 2)
    throw tensorError(name, `has ${counted(shape.length, "dimension")}, but a dense layer's weights have 2`);
  const [rows, columns] = transposed ? shape.toReversed() : shape;
  return Array.from({ length: rows }, (_row, i) =>
    Array.from({ length: columns }, (_column, j) => values[transposed ? j * rows + i : i * columns + j]),
  );
}
