// study.json ends with a checksum of the rest, so that a command can tell one that it wrote from one that a user has edited.

import { Hash } from "../../model/hash.ts";
import { jsonPieces } from "../../model/json.ts";
import type { Study } from "../result.ts";

const ENDING = /,"checksum":(\d+)\}\n$/;
const LONGEST_ENDING = 40;

export function withChecksum(study: Study): Study {
  const hash = new Hash();
  for (const piece of jsonPieces(study)) hash.add(piece);
  return { ...study, checksum: hash.value };
}

/** Whether a file's text ends with its own checksum. */
export async function hasOwnChecksum(pieces: AsyncIterable<string>): Promise<boolean> {
  const hash = new Hash();
  let tail = "";
  for await (const piece of pieces) {
    hash.add((tail + piece).slice(0, -LONGEST_ENDING));
    tail = (tail + piece).slice(-LONGEST_ENDING);
  }
  return String(hash.add(tail.replace(ENDING, "}\n")).value) === ENDING.exec(tail)?.[1];
}
