// A page ends with its own checksum, so that a command can tell one that it wrote from one that a user has edited.

import { hashOf } from "../../model/hash.ts";

export function sealed(page: string): string {
  return `${page}<!-- ${hashOf(page)} -->\n`;
}

/** Whether this is a study's report, unchanged. Those of 0.2.0 have no seal, so only their two ends can be checked. */
export function isStudyPage(text: string): boolean {
  const page = text.slice(0, text.lastIndexOf("</html>\n") + "</html>\n".length);
  return page.includes('<p class="kind">sloppynet study</p>') && (text === page || text === sealed(page));
}
