/** Named functions of a context, which each worker is given once, and an input. Both must survive cloning. */
export type Tasks<Context> = Record<string, (context: Context, input: never) => unknown>;

/** What a pool's worker exposes. */
export interface TaskHost {
  setContext(context: unknown): void;
  runTask(name: string, input: unknown): unknown;
}

export function hostTasks<Context>(tasks: Tasks<Context>): TaskHost {
  let context: Context;
  return {
    setContext: (given) => void (context = given as Context),
    runTask: (name, input) => tasks[name](context, input as never),
  };
}
