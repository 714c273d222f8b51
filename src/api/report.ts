import { InputError } from "../model/errors.ts";
import type { NetworkResult } from "../report/sections.ts";
import type { Study } from "../study/result.ts";
import type { Analysis } from "./analyze.ts";
import type { FitResult } from "./fit.ts";

/** The report of a study, a fit or an analysis: the text of one HTML file that needs nothing else. */
export async function report(result: Study | FitResult | Analysis): Promise<string> {
  if (!result?.preview)
    throw new InputError("A report needs the result of study, of analyze, or of fit with its geometry.");
  const { networkPage, studyPage } = await import("../report/page/page.ts");
  return "fits" in result ? studyPage(result) : networkPage(result as NetworkResult);
}
