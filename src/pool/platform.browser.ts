import type { Endpoint } from "comlink";
import type { Platform, Thread } from "./platform.ts";

const urls = new Map<string, string>();

function threadOf(worker: Worker, notLoaded: string): Thread {
  return {
    endpoint: worker,
    onDeath(listener) {
      worker.addEventListener("error", (event) => {
        event.preventDefault();
        listener(event.message || notLoaded);
      });
    },
    terminate: () => worker.terminate(),
  };
}

export const platform: Platform = {
  spawn(script) {
    const url = urls.get(script) ?? URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
    urls.set(script, url);
    return threadOf(
      new Worker(url),
      "its script did not load. If the page forbids blob: scripts, pass a workerFactory",
    );
  },
  adopt: (worker) => threadOf(worker as Worker, "its script did not load"),
  parent: () => globalThis as Endpoint,
  cores: () => navigator.hardwareConcurrency,
  // A message, unlike a timer, is neither delayed nor throttled in a hidden tab.
  yieldToEventLoop: () =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(port1.close());
      port2.postMessage(null);
    }),
};
