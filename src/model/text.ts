// Numbers and names as they appear in messages, tables and reports.

/** A number to a few significant digits, without trailing zeros. */
export function brief(value: number, digits = 3): string {
  if (!Number.isFinite(value)) return String(value);
  const size = Math.abs(value);
  const rounded = Number(value.toPrecision(digits));
  return size !== 0 && (size < 1e-3 || size >= 1e6) ? rounded.toExponential().replace("e+", "e") : String(rounded);
}

/** An integer with commas between the thousands. */
export function grouped(count: number): string {
  return count >= 1e21 ? brief(count) : String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** "1 input", "2 inputs". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${grouped(count)} ${count === 1 ? noun : plural}`;
}

/** A user's text in quotes: cut short, and with control characters escaped so that a terminal shows them. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 59)}…` : text);
}

/** Indented, with each innermost list of numbers on one line. */
export function readableJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2).replace(/\[\n[-+\d.e,\s]+\]/g, (list) => list.replace(/\s+/g, "").replaceAll(",", ", "))}\n`;
}

/** The first few items, and an ellipsis if there are more. */
export function listed(items: readonly string[], most: number, separator = ", "): string {
  return [...items.slice(0, most), ...(items.length > most ? ["…"] : [])].join(separator);
}

/** An option's name on the command line: learningRate is --learning-rate. */
export function flagOf(option: string): string {
  return `--${option.replace(/[A-Z]/g, "-$&").toLowerCase()}`;
}

/** As `brief`, but never under the value: a bound must not be rounded down. */
export function roundedUp(value: number, digits = 3): string {
  const nearest = Number(value.toPrecision(digits));
  if (!(nearest < value)) return brief(value, digits);
  const exponent = Number(nearest.toExponential().split("e")[1]);
  return brief(nearest + Number(`1e${exponent - digits + 1}`), digits);
}

/** As one word for a POSIX shell. */
export function shellWord(text: string): string {
  return /^[\w.,:=/+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
