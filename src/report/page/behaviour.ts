// The report's only script. The page holds this function's own text, so it may refer to nothing outside itself.

/** A cell as it is shown. Sorting reads its number back, unless that is rounded and its column has an order. */
type Row = readonly string[];

export function attachHandlers(pageSize: number): void {
  for (const figure of document.querySelectorAll("figure")) {
    figure.querySelector("button")!.onclick = () => {
      const svg = new XMLSerializer().serializeToString(figure.querySelector("svg")!);
      const link = document.createElement("a");
      link.href = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
      link.download = `${figure.dataset.name}.svg`;
      link.click();
    };
  }

  const table = document.querySelector("table");
  if (!table) return;
  const rows = JSON.parse(document.getElementById("fits")!.textContent) as Row[];
  const orders = JSON.parse(document.getElementById("orders")!.textContent) as (number[] | null)[];
  const places = new Map(rows.map((row, place) => [row, place]));
  const [earlier, later] = document.querySelectorAll<HTMLButtonElement>(".pager button");
  const headers = [...table.tHead!.rows[0].cells];
  let start = 0;
  function show(from: number): void {
    start = from;
    const body = table!.tBodies[0];
    body.replaceChildren();
    for (const row of rows.slice(start, start + pageSize)) {
      const line = body.insertRow();
      for (const cell of row) line.insertCell().textContent = cell;
    }
    document.querySelector(".pager span")!.textContent = `${start + 1}–${start + body.rows.length} of ${rows.length}`;
    earlier.disabled = start === 0;
    later.disabled = start + pageSize >= rows.length;
  }
  earlier.onclick = () => show(start - pageSize);
  later.onclick = () => show(start + pageSize);
  const collator = new Intl.Collator("en", { numeric: true });
  headers.forEach((header, column) => {
    header.querySelector("button")!.onclick = () => {
      const sign = header.ariaSort === "ascending" ? -1 : 1;
      for (const other of headers) other.ariaSort = null;
      header.ariaSort = sign > 0 ? "ascending" : "descending";
      rows.sort((a, b) => {
        if (a[column] === "–" || b[column] === "–") return Number(a[column] === "–") - Number(b[column] === "–");
        const [x, y] = [a, b].map((row) => orders[column]?.[places.get(row)!] ?? Number(row[column]));
        return sign * (Number.isNaN(x - y) ? collator.compare(a[column], b[column]) : x - y);
      });
      show(0);
    };
  });
  show(0);
}
