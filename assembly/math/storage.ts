// Typed views of linear memory. A view is only an address: it owns nothing and checks nothing.
// All storage comes from one bump allocator that the host resets between jobs.

/** Samples that go through a network together, so that their rows stay in cache. */
export const CHUNK: i32 = 128;
/** Numbers between the starts of two `Rows`. The padding keeps rows out of each other's cache sets. */
export const STRIDE: i32 = CHUNK + 8;
/** Kernels take samples this many at a time; callers round their lengths up to it. */
export const STRIP: i32 = 8;

const CACHE_LINE: usize = 64;

function allocate(bytes: usize): usize {
  return (heap.alloc(bytes + CACHE_LINE) + CACHE_LINE - 1) & ~(CACHE_LINE - 1);
}

function allocateZeroed(bytes: usize): usize {
  const start = allocate(bytes);
  memory.fill(start, 0, bytes);
  return start;
}


@inline export function roundUpToStrip(count: i32): i32 {
  return (count + STRIP - 1) & -STRIP;
}

/** Consecutive float64 values. */
@final @unmanaged export class Vector {
  static zeros(length: i32): Vector {
    return changetype<Vector>(allocateZeroed(usize(length) << 3));
  }


  @inline @operator("[]") get(index: i32): f64 {
    return load<f64>(changetype<usize>(this) + (usize(index) << 3));
  }


  @inline @operator("[]=") set(index: i32, value: f64): void {
    store<f64>(changetype<usize>(this) + (usize(index) << 3), value);
  }

  /** Values `index` and `index + 1`, as SIMD lanes. */
  @inline pair(index: i32): v128 {
    return v128.load(changetype<usize>(this) + (usize(index) << 3));
  }


  @inline setPair(index: i32, values: v128): void {
    v128.store(changetype<usize>(this) + (usize(index) << 3), values);
  }

  /** Value `index` in both lanes. */
  @inline splat(index: i32): v128 {
    return v128.load64_splat(changetype<usize>(this) + (usize(index) << 3));
  }

  /** The same storage, starting at `index`. */
  @inline from(index: i32): Vector {
    return changetype<Vector>(changetype<usize>(this) + (usize(index) << 3));
  }
}

/** Consecutive 32-bit integers. */
@final @unmanaged export class Integers {
  static zeros(length: i32): Integers {
    return changetype<Integers>(allocateZeroed(usize(length) << 2));
  }

  /** 0, 1, …, length − 1. */
  static range(length: i32): Integers {
    const values = Integers.zeros(length);
    for (let i = 0; i < length; i++) values[i] = i;
    return values;
  }


  @inline @operator("[]") get(index: i32): i32 {
    return load<i32>(changetype<usize>(this) + (usize(index) << 2));
  }


  @inline @operator("[]=") set(index: i32, value: i32): void {
    store<i32>(changetype<usize>(this) + (usize(index) << 2), value);
  }


  @inline swap(i: i32, j: i32): void {
    const kept = this[i];
    this[i] = this[j];
    this[j] = kept;
  }
}

/** One row per feature and one column per sample of a chunk. The fixed stride frees the kernels' registers. */
@final @unmanaged export class Rows {
  static zeros(count: i32): Rows {
    return changetype<Rows>(Vector.zeros(count * STRIDE));
  }


  @inline row(index: i32): Vector {
    return changetype<Vector>(this).from(index * STRIDE);
  }

  /** The same storage, starting at row `index`. */
  @inline from(index: i32): Rows {
    return changetype<Rows>(this.row(index));
  }
}

/** A row-major matrix. Rows are padded to whole strips, and a row of zeros follows, so kernels may overrun. */
@final @unmanaged export class Matrix {
  stride: i32;
  values: Vector;

  /** A `packed` one has no padding and is not cleared, so no kernel may read it. */
  constructor(
    public rows: i32,
    public columns: i32,
    packed: bool = false,
  ) {
    // An odd number of cache lines per row spreads a column over all cache sets.
    const stride = packed ? columns : roundUpToStrip(columns) | STRIP;
    this.stride = stride;
    this.values = packed ? changetype<Vector>(allocate(usize(rows * stride) << 3)) : Vector.zeros((rows + 1) * stride);
  }


  @inline row(index: i32): Vector {
    return this.values.from(index * this.stride);
  }

  clear(): void {
    memory.fill(changetype<usize>(this.values), 0, usize(this.rows * this.stride) << 3);
  }
}
