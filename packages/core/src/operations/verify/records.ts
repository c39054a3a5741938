// Parses untrusted input into exactly one kind of record. Signatures are not verified here.
import * as z from "zod";
import { createLimitError, OccamError } from "../../failure.js";
import { isObject } from "../../html/json-ld.js";
import type { HistoryEntry } from "../../receipt/history.js";
import {
  anyReceiptSchema,
  citationFields,
  claimCheckFields,
  dataFields,
  datasetFields,
  failureFields,
  historySchema,
  manifestEntryFields,
  markdownCitationFields,
  metadata,
  omitNullFields,
  type Parsed,
  pageFields,
  receiptFields,
  watchFields,
} from "./schemas.js";

/** A result with 100,000 blocks has fewer than half this many JSON values. */
const MAX_VALUES = 2_000_000;

/** The first kind with one of its `markers` is selected. Its strict schema then rejects the fields of other kinds. */
const RECORD_KINDS = {
  markdownCitation: { label: "a signed citation", markers: ["signedMarkdown"], fields: markdownCitationFields },
  citation: { label: "a citation", markers: ["quote", "proof"], fields: citationFields },
  claimCheck: { label: "a claim check", markers: ["matches"], fields: claimCheckFields },
  dataset: { label: "a signed dataset", markers: ["manifest"], fields: datasetFields },
  watch: { label: "a watch history", markers: ["history"], fields: watchFields },
  manifestEntry: { label: "a crawl manifest entry", markers: ["checkedAt"], fields: manifestEntryFields },
  failure: { label: "a signed failure", markers: ["failure", "failureCode"], fields: failureFields },
  page: { label: "a signed result", markers: ["markdown", "excerpt"], fields: pageFields },
  data: { label: "signed data", markers: ["data", "evidence", "missing"], fields: dataFields },
  receipt: { label: "a receipt", markers: [], fields: { receipt: anyReceiptSchema } },
};

type RecordKinds = typeof RECORD_KINDS;
type Kind = keyof RecordKinds;

export type SignedRecord = {
  [K in Kind]: {
    kind: K;
    fields: Parsed<RecordKinds[K]["fields"]>;
    /** The paths of the record's unsigned metadata. */
    metadataPaths: string[];
  };
}[Kind];

/** Accepts JSON text or a value. Throws an `OccamError` unless it is a record of exactly one kind. */
export function parseRecord(input: unknown): SignedRecord {
  const value = omitNullFields(parseJsonInput(input));
  const json = wrapBareRecord(value);
  const receiptPrefix = json === value ? "receipt." : "";
  const kind = (Object.keys(RECORD_KINDS) as Kind[]).find((name) =>
    RECORD_KINDS[name].markers.some((key) => key in json),
  );
  const { label, fields: kindFields } = RECORD_KINDS[kind ?? "receipt"];
  // MCP adds `notice` to every result.
  const shape = { ...kindFields, notice: metadata };
  const fields: Record<string, unknown> = parseWithSchema(z.strictObject(shape), json, label);
  const metadataPaths = [
    ...listMetadata(fields, shape),
    ...listMetadata(fields.receipt, receiptFields).map((name) => receiptPrefix + name),
    ...listMetadata(fields.entry, manifestEntryFields).map((name) => `entry.${name}`),
  ];
  return { kind: kind ?? "receipt", fields, metadataPaths } as SignedRecord;
}

export const parseHistory = (json: unknown): HistoryEntry[] => parseWithSchema(historySchema, json, "a watch history");

export function parseWithSchema<Schema extends z.ZodType>(schema: Schema, value: unknown, label: string) {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [{ path = [], message = "" } = {}] = parsed.error.issues;
  const detail = [path.join("."), message.slice(0, 300)].filter(Boolean).join(": ");
  throw new OccamError("invalid_receipt", `This is not ${label}. ${detail}.`);
}

const listMetadata = (value: unknown, shape: object) =>
  Object.keys(value ?? {}).filter((name) => Reflect.get(shape, name) === metadata);

function wrapBareRecord(json: unknown): object {
  if (Array.isArray(json)) return { history: json };
  return !isObject(json) || "sig" in json || "signed" in json || "tokensUsed" in json ? { receipt: json } : json;
}

/** A value is serialized too, so that the checks see what a recipient of its JSON would. */
function parseJsonInput(input: unknown): unknown {
  try {
    const text = typeof input === "string" ? input.trim() : JSON.stringify(input);
    assertValueLimit(text);
    return JSON.parse(text);
  } catch (error) {
    if (error instanceof OccamError) throw error;
    throw new OccamError("invalid_receipt", `The receipt is not valid JSON. ${error}`);
  }
}

/** Bounds memory use, which for parsed JSON is many times the text size. Each value follows a comma or a bracket. */
function assertValueLimit(json: string): void {
  const start = /[,[{]/g;
  for (let count = 1; start.test(json); count++) {
    if (count > MAX_VALUES) throw createLimitError("receipt_values", MAX_VALUES, "commas and brackets");
  }
}
