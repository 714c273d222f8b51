import * as v from "valibot";
import { platform } from "#platform";
import { JOB_OPTIONS, type JobOptions } from "../model/job.ts";
import { unchecked, whole } from "../model/schema.ts";
import { lowest } from "../model/statistics.ts";
import { Connection, WorkerError } from "./connection.ts";
import type { WorkerFactory } from "./platform.ts";
import type { TaskHost, Tasks } from "./tasks.ts";

export interface PoolOptions extends JobOptions {
  /** How many workers to use; one per core by default, and 0 to work in this thread. Results never depend on it. */
  readonly workers?: number;
  /** Makes the workers, for pages whose policy forbids `blob:` scripts. */
  readonly workerFactory?: WorkerFactory;
}

export const POOL_OPTIONS = {
  ...JOB_OPTIONS,
  workers: v.optional(v.pipe(whole(0), v.maxValue(1024, "must be at most 1024"))),
  workerFactory: unchecked<WorkerFactory>(),
};

/** The tasks, and the text of a worker script that hosts the same ones. */
interface Program<Table> {
  readonly tasks: Table;
  readonly script: string;
}

/** A second task waits at each worker, so that it never idles while a result travels. */
const IN_FLIGHT = 2;
const ATTEMPTS = 3;

interface Lane {
  connection?: Connection<TaskHost>;
  busy: number;
}

type Input<Task> = Task extends (context: never, input: infer Given) => unknown ? Given : never;
type Output<Task> = Task extends (...args: never[]) => infer Result ? Awaited<Result> : never;

/** Runs tasks on workers that it starts as they are needed. A task whose worker dies is run again on a new one. */
export class Pool<Context, Table extends Tasks<Context>> {
  private readonly program: Program<Table>;
  private context: Context;
  private readonly options: PoolOptions;
  private readonly lanes: Lane[];
  private readonly queue: (() => void)[] = [];
  private readonly abort = (): void => this.close(this.options.signal?.reason);
  private ending: { readonly reason: unknown } | undefined;

  constructor(program: Program<Table>, context: Context, options: PoolOptions) {
    options.signal?.throwIfAborted();
    this.program = program;
    this.context = context;
    this.options = options;
    this.lanes = Array.from({ length: options.workers ?? platform.cores() }, () => ({ busy: 0 }));
    options.signal?.addEventListener("abort", this.abort);
  }

  async run<Name extends keyof Table & string>(name: Name, input: Input<Table[Name]>): Promise<Output<Table[Name]>> {
    if (this.lanes.length === 0) {
      await platform.yieldToEventLoop();
      if (this.ending) throw this.ending.reason;
      return this.program.tasks[name](this.context, input as never) as Output<Table[Name]>;
    }
    for (let attempt = 1; ; attempt++) {
      const lane = await this.freeLane();
      try {
        return (await this.connect(lane).call((host) => host.runTask(name, input))) as Output<Table[Name]>;
      } catch (error) {
        if (!(error instanceof WorkerError) || attempt === ATTEMPTS || this.ending) throw error;
      } finally {
        lane.busy--;
        this.queue.shift()?.();
      }
    }
  }

  /** Runs a task on each input, started in order, and hands over each result as it comes. */
  async each<Name extends keyof Table & string>(
    name: Name,
    inputs: Iterable<Input<Table[Name]>>,
    take: (result: Output<Table[Name]>, index: number) => void,
  ): Promise<void> {
    const pending = inputs[Symbol.iterator]();
    let started = 0;
    const feed = async (): Promise<void> => {
      for (let next = pending.next(); !next.done; next = pending.next()) {
        const index = started++;
        take(await this.run(name, next.value), index);
      }
    };
    await Promise.all(Array.from({ length: this.lanes.length * IN_FLIGHT || 1 }, feed));
  }

  /** The results in the inputs' order, with progress reported under `stage`. */
  async map<Name extends keyof Table & string>(
    stage: string,
    name: Name,
    inputs: readonly Input<Table[Name]>[],
  ): Promise<Output<Table[Name]>[]> {
    const results: Output<Table[Name]>[] = [];
    let done = 0;
    await this.each(name, inputs, (result, index) => {
      results[index] = result;
      this.options.onProgress?.({ stage, done: ++done, total: inputs.length });
    });
    return results;
  }

  /** For the tasks that start from now on. */
  setContext(context: Context): void {
    this.context = context;
    for (const { connection } of this.lanes) if (connection?.open) this.sendContext(connection);
  }

  /** Stops every worker at once. */
  close(reason: unknown = new WorkerError("The pool is closed.")): void {
    this.ending ??= { reason };
    this.options.signal?.removeEventListener("abort", this.abort);
    for (const lane of this.lanes) lane.connection?.close(reason);
  }

  private async freeLane(): Promise<Lane> {
    for (;;) {
      const lane = lowest(this.lanes, ({ busy }) => busy)!;
      if (lane.busy < IN_FLIGHT) {
        lane.busy++;
        return lane;
      }
      await new Promise<void>((resolve) => this.queue.push(resolve));
    }
  }

  private connect(lane: Lane): Connection<TaskHost> {
    if (this.ending) throw this.ending.reason;
    if (lane.connection?.open) return lane.connection;
    const { workerFactory } = this.options;
    const connection = new Connection<TaskHost>(
      workerFactory ? platform.adopt(workerFactory()) : platform.spawn(this.program.script),
    );
    this.sendContext(connection);
    return (lane.connection = connection);
  }

  /** Messages keep their order, so tasks need not wait for the answer. */
  private sendContext(connection: Connection<TaskHost>): void {
    connection.call((host) => host.setContext(this.context)).catch((error: unknown) => connection.close(error));
  }
}

/** Runs a job on a pool of the package's own workers, and stops them when it ends. */
export async function withPool<Context, Table extends Tasks<Context>, Result>(
  tasks: Table,
  context: Context,
  options: PoolOptions,
  job: (pool: Pool<Context, Table>) => Promise<Result>,
): Promise<Result> {
  const { default: script } = await import("#embedded/task-worker");
  const pool = new Pool<Context, Table>({ tasks, script }, context, options);
  try {
    return await job(pool);
  } finally {
    pool.close();
  }
}
