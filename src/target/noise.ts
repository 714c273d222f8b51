import { Random } from "../engine/random.ts";
import type { Dataset } from "../model/dataset.ts";
import { InputError } from "../model/errors.ts";
import { weightedMoments } from "../model/statistics.ts";

/** Adds Gaussian noise of `level` times each output's deviation. Every level scales the same draw. */
export function withNoise(data: Dataset, level: number, seed: number): Dataset {
  if (level === 0) return data;
  if (data.labelled) throw new InputError("--noise does not apply to labels. Leave it out.");
  const random = new Random("noise", seed);
  const moments = weightedMoments(data.y, data.weights);
  const noisy = data.y.data.map((value, i) => value + level * moments[i % data.y.columns].deviation * random.normal());
  return { ...data, y: { ...data.y, data: noisy } };
}
