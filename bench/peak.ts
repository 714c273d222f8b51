// This processor's peak for strict SIMD, and a copy of the core that counts its own arithmetic, to set against it.

import { readFileSync } from "node:fs";
import binaryen from "binaryen";

function assembled(text: string): Uint8Array<ArrayBuffer> {
  const module = binaryen.parseText(text);
  module.setFeatures(binaryen.Features.All);
  return Uint8Array.from(module.emitBinary());
}

const CHAINS = 7;

/** Float64 operations a second, from independent chains of multiplications and additions that never touch memory. */
export function peakRate(): number {
  const names = Array.from({ length: 2 * CHAINS }, (_, k) => `$v${k}`);
  const each = (text: (name: string, k: number) => string): string => names.map(text).join(" ");
  const step = each(
    (name, k) => `(local.set ${name} (f64x2.${k % 2 ? "mul" : "add"} (local.get ${name}) (local.get $one)))`,
  );
  const { exports } = new WebAssembly.Instance(
    new WebAssembly.Module(
      assembled(`(module (memory 1) (func (export "run") (param $left i32) (param $unit f64)
        (local $one v128) ${each((name) => `(local ${name} v128)`)}
        (local.set $one (f64x2.splat (local.get $unit)))
        ${each((name, k) => `(local.set ${name} (v128.load (i32.const ${16 * k})))`)}
        (loop $again ${step} ${step} (br_if $again (local.tee $left (i32.sub (local.get $left) (i32.const 1)))))
        ${each((name, k) => `(v128.store (i32.const ${16 * k}) (local.get ${name}))`)}))`),
    ),
  );
  const rounds = 1e6;
  const times = Array.from({ length: 200 }, () => {
    const start = performance.now();
    (exports.run as (rounds: number, unit: number) => void)(rounds, 1);
    return (performance.now() - start) / 1000;
  });
  return (rounds * 2 * names.length * 2) / Math.min(...times);
}

const COUNTED = ["add", "sub", "mul", "div", "sqrt"];

/** From now on the library gets a core that counts. Returns a function that gives the float64 operations so far. */
export function countOperations(): () => number {
  const core = binaryen.readBinary(readFileSync(new URL("../build/core.wasm", import.meta.url)));
  const counters = COUNTED.map((name) => {
    const operands = name === "sqrt" ? [0] : [0, 1];
    return `(func $counted_${name} (param ${operands.map(() => "v128").join(" ")}) (result v128)
      (global.set $count (i64.add (global.get $count) (i64.const 2)))
      (f64x2.${name} ${operands.map((k) => `(local.get ${k})`).join(" ")}))`;
  });
  const bytes = assembled(
    core
      .emitText()
      .replace(new RegExp(`\\(f64x2\\.(${COUNTED.join("|")})\\b`, "g"), "(call $$counted_$1")
      .replace("(module", () => '(module (import "bench" "count" (global $count (mut i64)))')
      .replace(/\)\s*$/, () => `${counters.join("\n")})`),
  );
  const count = new WebAssembly.Global({ value: "i64", mutable: true }, 0n);
  const { Instance, Module } = WebAssembly;
  Object.assign(WebAssembly, {
    Instance: function (_: unknown, imports: WebAssembly.Imports): WebAssembly.Instance {
      return new Instance(new Module(bytes), Object.assign(imports, { bench: { count } }));
    },
  });
  return () => Number(count.value);
}
