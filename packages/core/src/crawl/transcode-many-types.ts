import type { TranscodeOptions, TranscodeResult } from "../pipeline/types.js";

/** The `transcode` options, without those that apply to a single URL. `deadlineMs` applies to each attempt. */
export type EachPageOptions = Omit<TranscodeOptions, "cursor" | "ifNoneMatch" | "diffAgainst" | "deltaOnly"> & {
  /** Also extracts `data` in this shape from each page: a JSON Schema or a Standard Schema. */
  schema?: object | string;
};

export type TranscodeManyResult = TranscodeResult & {
  /** The zero-based index of the URL in the input. Absent from a failure of the whole call. */
  index?: number;
  attempts?: number;
};
