import type { Writer } from "./format.ts";

/** Each format's writer, by extension. */
export const WRITERS = {
  onnx: async () => (await import("./onnx.ts")).ONNX,
  safetensors: async () => (await import("./safetensors.ts")).SAFETENSORS,
  js: async () => (await import("./javascript.ts")).JAVASCRIPT,
  mjs: async () => (await import("./javascript.ts")).JAVASCRIPT,
  ts: async () => (await import("./javascript.ts")).TYPESCRIPT,
  py: async () => (await import("./python.ts")).PYTHON,
  c: async () => (await import("./c.ts")).C,
  h: async () => (await import("./c.ts")).C_HEADER,
  glsl: async () => (await import("./glsl.ts")).GLSL,
} satisfies Record<string, () => Promise<Writer>>;

export type ExportFormat = "json" | keyof typeof WRITERS;

export const EXPORT_FORMATS = ["json", ...Object.keys(WRITERS)] as readonly ExportFormat[];
