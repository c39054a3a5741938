import type { StandardSchemaV1 } from "@standard-schema/spec";
import type { PartialEntry } from "../../document.js";
import type {
  ActionProgress,
  AgentHints,
  BackendName,
  RequestFailure,
  ResultUrls,
  Timings,
  TranscodeOptions,
} from "../../pipeline/types.js";
import type { Playbook } from "../../playbooks/playbook.js";
import type { Receipt } from "../../receipt/receipt.js";
import type { FieldRule } from "../../structured/field-rule.js";
import type { Evidence } from "../../structured/found-value.js";

/** A Standard Schema, a JSON Schema, or the JSON text of one. */
export type ExtractSchema = StandardSchemaV1 | object | string;

/** The output type of a Standard Schema, and `unknown` for a JSON Schema. */
export type InferData<Schema> = Schema extends StandardSchemaV1 ? StandardSchemaV1.InferOutput<Schema> : unknown;

/** Answers `prompt` with a value of the JSON Schema `schema`. */
export type ExtractionModel = (request: {
  prompt: string;
  schema: Record<string, unknown>;
  signal?: AbortSignal;
}) => Promise<unknown>;

export interface ExtractOptions
  extends Pick<
    TranscodeOptions,
    | "backendPolicy"
    | "sessionProfile"
    | "session"
    | "waitFor"
    | "actions"
    | "paginationLimit"
    | "pageRange"
    | "playbookPolicy"
    | "wallPolicy"
    | "deadlineMs"
    | "signal"
  > {
  /** Asked for the fields that are still missing. A value that is not on the page is dropped. */
  model?: ExtractionModel;
}

export interface ExtractBytesOptions
  extends Pick<ExtractOptions, "pageRange" | "playbookPolicy" | "wallPolicy" | "model" | "signal"> {
  /** The document's URL, which relative links resolve against. */
  baseUrl?: string;
  /** The file name, whose extension is a hint for format detection. */
  fileName?: string;
  contentType?: string;
}

export interface ExtractedData<Data = unknown> {
  ok: true;
  data: Data;
  /** The source of each value, by JSON Pointer. */
  evidence: Record<string, Evidence>;
  /** The JSON Pointer of each field that has no value. */
  missing: string[];
  /** What the page is known to lack, such as its next page. */
  partial?: PartialEntry[];
  /** Rules for the values that the model found, by field name. */
  selectors?: Record<string, FieldRule>;
  /** The site's playbook with `selectors` added, for `savePlaybook`. */
  playbook?: Playbook;
  agentHints?: AgentHints;
}

export interface ExtractSuccess<Data = unknown> extends ExtractedData<Data>, ActionProgress {
  url: ResultUrls;
  backend: BackendName;
  receipt: Receipt;
  timings: Timings;
}

/** With `schema_unsatisfied`, it has what was found, and `failure.fields` lists the required fields that were not. */
export interface ExtractFailure extends RequestFailure {
  data?: unknown;
  evidence?: Record<string, Evidence>;
  missing?: string[];
}

export type ExtractResult<Data = unknown> = ExtractSuccess<Data> | ExtractFailure;
export type ExtractFromHtmlResult<Data = unknown> = ExtractedData<Data> | ExtractFailure;
