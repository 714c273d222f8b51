// Short names for two-lane float64 arithmetic. Strict SIMD only: every engine gives the same bits.

@inline export function both(value: f64): v128 {
  return f64x2.splat(value);
}


@inline export function add(a: v128, b: v128): v128 {
  return f64x2.add(a, b);
}


@inline export function sub(a: v128, b: v128): v128 {
  return f64x2.sub(a, b);
}


@inline export function mul(a: v128, b: v128): v128 {
  return f64x2.mul(a, b);
}


@inline export function div(a: v128, b: v128): v128 {
  return f64x2.div(a, b);
}

/** sum + a·b, rounded twice. */
@inline export function addProduct(sum: v128, a: v128, b: v128): v128 {
  return f64x2.add(sum, f64x2.mul(a, b));
}

/** Keeps NaN. */
@inline export function clamp(x: v128, low: f64, high: f64): v128 {
  return f64x2.pmin(f64x2.pmax(x, both(low)), both(high));
}

/** Lane by lane: condition ? a : b. */
@inline export function choose(condition: v128, a: v128, b: v128): v128 {
  return v128.bitselect(a, b, condition);
}


@inline export function first(x: v128): f64 {
  return f64x2.extract_lane(x, 0);
}


@inline export function second(x: v128): f64 {
  return f64x2.extract_lane(x, 1);
}


@inline export function sumLanes(x: v128): f64 {
  return first(x) + second(x);
}
