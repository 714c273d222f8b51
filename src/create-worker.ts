import { platform } from "#platform";
import type * as library from "./library.ts";
import { Connection, WorkerError } from "./pool/connection.ts";
import { registerLiveArguments, withLiveArguments } from "./pool/live-arguments.ts";
import type { WorkerFactory } from "./pool/platform.ts";
import type { Matrix, MatrixLike } from "./model/matrix.ts";
import type { Network } from "./model/network.ts";

type Library = typeof library;
type Asynchronous<Call> = Call extends (...args: infer Args) => infer Result
  ? (...args: Args) => Promise<Awaited<Result>>
  : never;

/** The library in a worker: each function takes the same arguments, and returns a promise. */
export type LibraryWorker = { readonly [Name in keyof Library]: Asynchronous<Library[Name]> } & {
  readonly predict: (network: Network, x: Extract<MatrixLike, Matrix>) => Promise<Matrix>;
  /** Stops the worker, and rejects the calls that are under way. */
  terminate(): void;
};

type Calls = Record<string, (...args: unknown[]) => unknown>;

async function connect(workerFactory: WorkerFactory | undefined): Promise<Connection<Calls>> {
  if (workerFactory) return new Connection(platform.adopt(workerFactory()));
  return new Connection(platform.spawn((await import("#embedded/library-worker")).default));
}

/**
 * Starts a worker and returns a Comlink proxy of the library in it. Callbacks and abort signals work as usual, and
 * calls reject if the worker dies. `workerFactory` supplies the worker, for pages whose policy forbids `blob:`.
 */
export function createWorker({ workerFactory }: { readonly workerFactory?: WorkerFactory } = {}): LibraryWorker {
  registerLiveArguments();
  const ready = connect(workerFactory);
  // A failure to start is reported by each call.
  const started = ready.catch(() => undefined);
  const terminate = (): void =>
    void started.then((connection) => connection?.close(new WorkerError("The worker was terminated.")));
  const method =
    (name: string) =>
    async (...args: unknown[]): Promise<unknown> =>
      (await ready).call((remote) => withLiveArguments(args, (sent) => remote[name](...sent)));
  // Without a `then`, the proxy can itself be awaited or returned from an async function.
  return new Proxy({ terminate } as LibraryWorker, {
    get: (own, name) =>
      name === "terminate" || name === "then" || typeof name === "symbol" ? Reflect.get(own, name) : method(name),
  });
}
