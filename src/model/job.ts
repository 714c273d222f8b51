import { callback, unchecked } from "./schema.ts";

/** How far a long job has come within one of its stages. */
export interface Progress {
  readonly stage: string;
  readonly done: number;
  readonly total: number;
}

/** What every long job accepts. */
export interface JobOptions {
  readonly onProgress?: (progress: Progress) => void;
  /** Aborting rejects the job's promise with the signal's reason. */
  readonly signal?: AbortSignal;
}

export const JOB_OPTIONS = {
  onProgress: callback<(progress: Progress) => void>(),
  signal: unchecked<AbortSignal>(),
};
