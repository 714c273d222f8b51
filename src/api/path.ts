import { withinEncoding } from "../fibre/encoded.ts";
import { isTanhLike } from "../fibre/groups.ts";
import { waypointsBetween } from "../fibre/path.ts";
import { hasLevels } from "../model/encoding.ts";
import { InputError } from "../model/errors.ts";
import { flatten, hiddenWidths, type Network, noScaling, refuseLink } from "../model/network.ts";
import { checkNetwork } from "../model/parse-network.ts";
import { withScaling } from "../model/scaling.ts";
import { compare } from "./compare.ts";
import { reduce } from "./reduce.ts";

export interface Path {
  /** Every network on the straight segment between two neighbours computes the same function. Empty if there is no path. */
  readonly waypoints: Network[];
  /** Why there is none, or null. */
  readonly reason: string | null;
}

function checkShallowTanh(network: Network): Network {
  const checked = checkNetwork(network);
  refuseLink(checked, "for which no paths are known. Use align.");
  const [hidden, ...rest] = checked.layers.map(({ activation }) => activation);
  if (isTanhLike(hidden) && rest.join() === "identity") return checked;
  throw new InputError(
    `Paths are known only for one hidden layer of tanh or rational units and a linear output, not for ${[hidden, ...rest].join(", ")}.`,
  );
}

/** Both ends must have the same parameters, so a layer gets biases of 0 if the other network's has any. */
function withBiasesOf(network: Network, other: Network): Network {
  const layers = network.layers.map((layer, l) =>
    !layer.biases && other.layers[l].biases ? { ...layer, biases: layer.weights.map(() => 0) } : layer,
  );
  return { ...network, layers };
}

/** A path inside the fibre between two equivalent tanh or rational networks, in the first one's scaling. */
export async function path(from: Network, to: Network): Promise<Path> {
  const none = (reason: string): Path => ({ waypoints: [], reason });
  const [first, second] = [checkShallowTanh(from), checkShallowTanh(to)];
  const { verdict } = await compare(first, second);
  if (verdict === "different") return none("The networks compute different functions.");
  if (verdict === "unknown") return none("The networks could not be shown to compute the same function.");
  const categorical = hasLevels(first.encoding?.inputs);
  if (categorical && (await compare(withinEncoding(first), withinEncoding(second))).verdict !== "equivalent")
    return none(
      "The networks agree only at the levels of their categorical inputs, and no path is known between such networks.",
    );
  if (first.layers[0].activation !== second.layers[0].activation)
    return none("The networks have different activations, so no weights lie between them.");
  if (hiddenWidths(first)[0] !== hiddenWidths(second)[0])
    return none("The networks have different numbers of units, so no weights lie between them.");
  const alike =
    JSON.stringify(first.scaling) === JSON.stringify(second.scaling)
      ? second
      : withScaling(second, first.scaling ?? noScaling(first));
  const [a, b] = [withBiasesOf(first, alike), withBiasesOf(alike, first)];
  if (flatten(a).join() === flatten(b).join()) return { waypoints: [a], reason: null };
  const reductions = [reduce(a), reduce(b)];
  const waypoints = waypointsBetween(a, b, [reductions[0].units, reductions[1].units]);
  if (waypoints) return { waypoints, reason: null };
  if (categorical)
    return none(
      "No path was found, though with a categorical input one may exist that keeps only the levels' outputs.",
    );
  return none(
    reductions.every(({ fibreSize }) => fibreSize !== null)
      ? "The networks are irreducible: each is an isolated point of the fibre, and a flip or swap is a jump."
      : "No path was found: the networks agree only to rounding, or hold a constant in units for want of an output bias.",
  );
}
