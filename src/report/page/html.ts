/** Markup that is safe to insert as it is. */
export class Html {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

type Part = Html | string | number | null | false | readonly Part[];

function render(part: Part): string {
  if (part instanceof Html) return part.text;
  if (typeof part === "string" || typeof part === "number")
    return String(part).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
  return part ? part.map(render).join("") : "";
}

/** A template in which every string that is put in stays text. */
export function markup(pieces: TemplateStringsArray, ...parts: readonly Part[]): Html {
  return new Html(pieces.reduce((text, piece, k) => text + render(parts[k - 1]) + piece));
}

/** JSON that cannot end the script element around it. */
export function embeddedJson(value: unknown): Html {
  return new Html(JSON.stringify(value).replaceAll("<", "\\u003c"));
}

/** Text that a browser neither runs nor shows. What could end it early is escaped as in a JavaScript string. */
export function inertText(id: string, text: string): Html {
  return markup`<script type="text/plain" id="${id}">${new Html(text.replace(/<(?=!--|\/script)/gi, "\\x3c"))}</script>`;
}
