// Usage: npm run bench:shapes. Times shapes that nothing was tuned for, per operation, so that outliers show.

import { brief } from "../src/model/text.ts";
import type { Activation } from "../src/index.ts";
import { meanSine, untrained } from "./inputs.ts";
import { sloppynet } from "./library.ts";
import { showTime, warmSeconds } from "./timing.ts";

interface Case {
  readonly hidden: number[];
  readonly activation?: Activation;
  readonly inputs?: number;
  readonly outputs?: number;
  readonly samples?: number;
}

const CASES: readonly Case[] = [
  ...sloppynet.ACTIVATIONS.map((activation) => ({ hidden: [12], activation })),
  ...[[1], [1, 1, 1], [7, 13], [9, 9, 9], [9, 9, 9, 9, 9], [300]].map((hidden) => ({ hidden })),
  { hidden: [11], inputs: 20 },
  { hidden: [], inputs: 200 },
  { hidden: [11], inputs: 3, outputs: 7 },
  { hidden: [12], samples: 10 },
  { hidden: [12], samples: 1_000_000 },
];

console.log("| Network | Samples | Gradient | per sample and parameter | Hessian | per sample and entry |");
console.log("| --- | --- | --- | --- | --- | --- |");
for (const { hidden, activation = "tanh", inputs = 1, outputs = 1, samples = 1000 } of CASES) {
  const data = { x: meanSine(samples, inputs, 2).x, y: meanSine(samples, outputs, 1).x };
  const network = await untrained(data, { hidden, activation });
  const count = sloppynet.parameterCount(network);
  const gradient = await warmSeconds(() => sloppynet.gradient(network, data), 0.1);
  const hessian = await warmSeconds(() => sloppynet.hessian(network, data), 0.1);
  const each = (seconds: number, per: number): string => `${brief((1e9 * seconds) / (samples * per), 2)} ns`;
  const name = `${[inputs, ...hidden, outputs].join("-")} ${activation}`;
  console.log(
    `| ${[name, samples, showTime(gradient), each(gradient, count), showTime(hessian), each(hessian, count * count)].join(" | ")} |`,
  );
}
