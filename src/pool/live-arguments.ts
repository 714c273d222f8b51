// Lets functions, and options that hold callbacks or an AbortSignal, cross to a worker: they cannot be cloned.

import { expose, transferHandlers, wrap } from "comlink";

type Callback = (...args: unknown[]) => unknown;

interface Caller {
  call(name: string, args: unknown[]): unknown;
  /** Resolves with the reason, if the signal ever aborts. */
  aborted(): Promise<unknown>;
}

interface Sent {
  readonly plain: Record<string, unknown>;
  readonly callbacks: string[];
  readonly signal: { readonly aborted: boolean; readonly reason: unknown } | undefined;
  readonly port: MessagePort;
}

/** Marks a value as needing this file's treatment. The other side sees the value itself. */
class Live {
  readonly value: Record<string, unknown> | Callback;
  readonly channel = new MessageChannel();
  /** Aborted once the call has settled, so that a signal that outlives it does not hold on to it. */
  readonly settled = new AbortController();

  constructor(value: Record<string, unknown> | Callback) {
    this.value = value;
  }
}

const ITSELF = "";

/** A cloned DOMException arrives empty in some engines, so errors go as their name and message. */
function describeReason(reason: unknown): unknown {
  return reason instanceof Error ? { errorName: reason.name, message: reason.message } : reason;
}

function reviveReason(reason: unknown): unknown {
  const { errorName, message } = (reason ?? {}) as { errorName?: string; message?: string };
  return errorName ? Object.assign(new Error(message), { name: errorName }) : reason;
}

function serialize({ value, channel, settled }: Live): [Sent, Transferable[]] {
  const { signal: given, ...rest } = typeof value === "function" ? { [ITSELF]: value } : value;
  const signal = given as AbortSignal | undefined;
  const entries = Object.entries(rest);
  const caller: Caller = {
    call: (name, args) => (rest[name] as Callback)(...args),
    aborted: () =>
      new Promise((resolve) => {
        if (signal?.aborted) resolve(describeReason(signal.reason));
        signal?.addEventListener("abort", () => resolve(describeReason(signal.reason)), { signal: settled.signal });
      }),
  };
  expose(caller, channel.port1);
  const sent = {
    plain: Object.fromEntries(entries.filter(([, option]) => typeof option !== "function")),
    callbacks: entries.flatMap(([name, option]) => (typeof option === "function" ? name : [])),
    signal: signal && { aborted: signal.aborted, reason: describeReason(signal.reason) },
    port: channel.port2,
  };
  return [sent, [channel.port2]];
}

function deserialize({ plain, callbacks, signal, port }: Sent): unknown {
  const caller = wrap<Caller>(port);
  const options = { ...plain };
  for (const name of callbacks) options[name] = (...args: unknown[]) => caller.call(name, args);
  if (signal) {
    const controller = new AbortController();
    if (signal.aborted) controller.abort(reviveReason(signal.reason));
    void caller.aborted().then((reason) => controller.abort(reviveReason(reason)));
    options.signal = controller.signal;
  }
  return options[ITSELF] ?? options;
}

/** Both ends must call this before any such object is sent. */
export function registerLiveArguments(): void {
  transferHandlers.set("sloppynet/live", {
    canHandle: (value): value is Live => value instanceof Live,
    serialize,
    deserialize: deserialize as (sent: Sent) => Live,
  });
}

function isLive(value: unknown): value is Live["value"] {
  if (typeof value === "function") return true;
  if (typeof value !== "object" || value === null || Object.getPrototypeOf(value) !== Object.prototype) return false;
  return Object.values(value).some((option) => typeof option === "function" || option instanceof AbortSignal);
}

/** Calls `send` with arguments that Comlink can carry, and closes their channels when it has settled. */
export async function withLiveArguments<Result>(
  args: readonly unknown[],
  send: (args: unknown[]) => Promise<Result>,
): Promise<Result> {
  const prepared = args.map((value) => (isLive(value) ? new Live(value) : value));
  try {
    return await send(prepared);
  } finally {
    for (const value of prepared) {
      if (!(value instanceof Live)) continue;
      value.settled.abort();
      // The last progress reports may still be on their way, on a channel of their own.
      setTimeout(() => value.channel.port1.close(), 50);
    }
  }
}
