const ITEMS_AT_ONCE = 500;

/** One line of JSON, in pieces: the lists of a result, such as a study's fits, can be longer than a string may be. */
export function* jsonPieces(result: object): Generator<string> {
  let opening = "{";
  for (const [name, value] of Object.entries(result) as [string, unknown][]) {
    if (value === undefined) continue;
    yield `${opening}${JSON.stringify(name)}:`;
    opening = ",";
    if (!Array.isArray(value) || value.length <= ITEMS_AT_ONCE) yield JSON.stringify(value);
    else {
      for (let start = 0; start < value.length; start += ITEMS_AT_ONCE)
        yield (start === 0 ? "[" : ",") + JSON.stringify(value.slice(start, start + ITEMS_AT_ONCE)).slice(1, -1);
      yield "]";
    }
  }
  yield "}\n";
}
