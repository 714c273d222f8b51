/** In the order of `STAGES` in src/engine/core.ts. */
export enum Task {
  Samples,
  Eigenvalues,
}

/** Tells the host how far a long loop has come. The host may throw, which abandons the job. */
export declare function progress(stage: Task, done: i32, total: i32): void;
