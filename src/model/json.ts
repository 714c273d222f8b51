const ITEMS_AT_ONCE = 500;

function* listPieces(items: Iterable<unknown>): Generator<string> {
  const waiting: unknown[] = [];
  let opening = "[";
  for (const item of items) {
    if (waiting.length === ITEMS_AT_ONCE) {
      yield opening + JSON.stringify(waiting.splice(0)).slice(1, -1);
      opening = ",";
    }
    waiting.push(item);
  }
  yield opening + JSON.stringify(waiting).slice(1);
}

/** One line of JSON, in pieces: a result's lists, such as a study's fits, can be longer than a string may be. A generator is a list too. */
export function* jsonPieces(result: object): Generator<string> {
  let opening = "{";
  for (const [name, value] of Object.entries(result) as [string, unknown][]) {
    if (value === undefined) continue;
    yield `${opening}${JSON.stringify(name)}:`;
    opening = ",";
    if (value instanceof Object && Symbol.iterator in value) yield* listPieces(value as Iterable<unknown>);
    else yield JSON.stringify(value);
  }
  yield "}\n";
}
