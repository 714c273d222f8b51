// Where the target and the model come from: the form, the URL, and the files that were opened.

import { computed, signal } from "@preact/signals";
import type { Network, TablePreview } from "../../index.ts";
import { outputCount, userInputCount } from "../../model/network.ts";
import { domainText } from "../../target/domain.ts";
import { listOfNames } from "../../target/table/lookup.ts";
import {
  cleared,
  COLUMN_FIELDS,
  isModest,
  putInUrl,
  READING_FIELDS,
  readingOptions,
  type Settings,
  settingsInUrl,
} from "./settings.ts";
import { DRAWN, sketchCsv } from "./sketch.tsx";
import { type Chosen, clear, edit, fault, form, messageOf, onTheSide, picked, run, startStudy } from "./state.ts";

const MODEL_FILE = /\.(json|onnx|safetensors|pt|pth|pkl|ckpt|joblib|h5|keras)$/i;
const TABLE_FIELDS = ["file", ...READING_FIELDS, ...COLUMN_FIELDS] as const;

/** By name, so that Back finds them again. */
const tables = signal<ReadonlyMap<string, Uint8Array>>(new Map());
export const missingTable = computed(() => (tables.value.has(form.value.file) ? "" : form.value.file));
export const preview = signal<TablePreview | null>(null);
export const columns = signal<readonly string[]>([]);

export const model = signal<(Chosen & { readonly isPaired: boolean }) | null>(null);
/** A safetensors file that waits for its activations. */
export const unread = signal<File | null>(null);
/** False while the target is only the page's opening example, which no model was made for. */
let isTargetChosen = false;

function study(isNew: boolean): void {
  const typed = form.value;
  const [source, bytes] = [typed.file, tables.value.get(typed.file)];
  if (source && !bytes) return clear();
  void startStudy(async (worker) => {
    if (!bytes) return typed.curve ? worker.readTable(sketchCsv(), { source: DRAWN }) : typed.formula;
    columns.value = [];
    preview.value = await worker.previewTable(bytes, { source, sheet: typed.sheet || undefined });
    const table = await worker.readTable(bytes, { source, ...readingOptions(typed) });
    columns.value = table.columns.map(({ name }) => name);
    return table;
  }, isNew);
}

/** Studies what the form says, after these changes. */
export function studyForm(changes: Partial<Settings> = {}): void {
  isTargetChosen = true;
  edit({ ...changes, shrunk: "" });
  const { file, formula, curve } = form.value;
  const before = run.value?.typed;
  // A model may be set against another table, such as a test set, but was not made for another formula.
  if (model.value?.isPaired && !file && (before?.file || before?.formula !== formula || before.curve !== curve))
    dropModel();
  study(true);
}

/** Leaves any table or drawing behind. */
export function switchTo(changes: Partial<Settings>): void {
  studyForm({ ...cleared([...TABLE_FIELDS, "curve", "tolerance", "metric", "log"]), ...changes });
}

/** Shows the study that the URL names, as far as a link may start one by itself. */
export function followUrl(): void {
  const settings = settingsInUrl();
  if (settings.model !== model.value?.title) model.value = null;
  form.value = settings;
  isTargetChosen = /[?&](formula|file|curve)=/.test(location.search);
  if (settings.file || history.state?.wasRun || isModest(settings)) study(false);
  else clear();
}

export function dropModel(): void {
  if (picked.value?.network === model.value?.network) picked.value = null;
  model.value = null;
  edit({ model: "" });
}

/** Selects the model, and sets it against the target if that can be its own. */
function pair(): void {
  const [own, target] = [model.peek(), run.peek()?.start.target];
  if (!own) return;
  const { fittedTo } = own.network;
  const suitsFormula =
    (isTargetChosen || Boolean(fittedTo?.formula)) &&
    userInputCount(own.network) === target?.inputs.length &&
    outputCount(own.network) === target.outputs.length;
  model.value = { ...own, isPaired: Boolean(run.peek()?.typed.file) || suitsFormula };
  picked.value = own;
}
run.subscribe(pair);

/** The form's columns for a table that has those that the model was fitted to. */
function ownColumns({ fittedTo, encoding }: Network): Partial<Settings> {
  if (!fittedTo || fittedTo.formula !== undefined) return {};
  const outputs = encoding?.link?.column === undefined ? fittedTo.outputs : [encoding.link.column];
  const header = preview.value?.rows.flatMap(({ cells }) => cells).join() ?? "";
  if (![...fittedTo.inputs, ...outputs].every((name) => header.includes(name))) return {};
  return {
    inputs: listOfNames(fittedTo.inputs),
    outputs: listOfNames(outputs),
    loss: encoding?.link ? "cross-entropy" : "",
  };
}

async function bytesOf(file: File): Promise<Uint8Array> {
  return new Uint8Array(await file.arrayBuffer());
}

async function readModel(file: File, activations?: string[]): Promise<boolean> {
  try {
    const bytes = await bytesOf(file);
    const network = await onTheSide((worker) => worker.readNetwork(bytes, { source: file.name, activations }));
    model.value = { title: file.name, network, isPaired: false };
    edit({ model: file.name });
    return true;
  } catch (error) {
    const needsActivations = Boolean(activations) || String(error).includes("--activations");
    const message = messageOf(error);
    fault.value = {
      field: "file",
      message: needsActivations ? message.replace("“Activations”", "the field below") : message,
    };
    if (needsActivations) unread.value = file;
    return false;
  }
}

async function openTable(file: File): Promise<void> {
  const [bytes, source] = [await bytesOf(file), file.name];
  const isAwaited = missingTable.value === source;
  tables.value = new Map(tables.value).set(source, bytes);
  isTargetChosen = true;
  if (isAwaited) return study(false);
  preview.value = await onTheSide((worker) => worker.previewTable(bytes, { source })).catch(() => null);
  switchTo({ file: source, ...(model.value && ownColumns(model.value.network)) });
}

/** A table, a model, or one of each, in any order. */
export async function openFiles(files: readonly File[], activations?: string[]): Promise<void> {
  const [models, data] = [true, false].map((isModel) => files.filter(({ name }) => MODEL_FILE.test(name) === isModel));
  fault.value = unread.value = null;
  if (models.length > 1 || data.length > 1) {
    fault.value = { field: "file", message: "Open one table and one model at most." };
    return;
  }
  const isRead = models.length > 0 && (await readModel(models[0], activations));
  const refusal = fault.value;
  if (data.length > 0) await openTable(data[0]);
  if (refusal) fault.value = refusal;
  if (!isRead || data.length > 0) return;
  const { fittedTo } = model.value!.network;
  const target = run.value?.start.target;
  const isElsewhere =
    fittedTo?.formula &&
    !form.value.file &&
    (fittedTo.formula !== target?.formula || String(fittedTo.domain) !== String(target.domain));
  if (isElsewhere) return switchTo({ formula: fittedTo.formula, domain: domainText(fittedTo) });
  putInUrl({ model: models[0].name });
  pair();
  document.querySelector(".study-chosen")?.scrollIntoView();
}
