// The strict schema of each kind of record. Every field is either compared with the signature by a check, or is
// `metadata`, which the result lists as unchecked; any other field is rejected.
import * as z from "zod";
import type { SavedEntry } from "../../crawl/manifest.js";
import { isObject } from "../../html/json-ld.js";
import type { RequestFailure, TranscodeSuccess } from "../../pipeline/types.js";
import { ENVELOPE_FIELDS, type Envelope } from "../../receipt/envelope.js";
import { type FieldManifest, SIGNED_RESULT_FIELDS } from "../../receipt/field-manifest.js";
import type { MarkdownCitation } from "../../receipt/markdown-citation.js";
import type { Receipt } from "../../receipt/receipt.js";
import type { Citation } from "../cite.js";
import type { ClaimCheck } from "../claim-check.js";
import type { Dataset } from "../dataset-export.js";
import type { ExtractSuccess } from "../extract/types.js";
import type { WatchSuccess } from "../watch/types.js";

const MAX_PROOF_STEPS = 32;

/** Makes a new field of a result type a compile error until its schema below classifies it. */
type FieldsOf<Result> = Record<keyof Result, z.ZodType> & Record<string, z.ZodType>;

/** Unsigned, and not page content. */
export const metadata = z.unknown().optional();
/** Compared with its hash in the field manifest. Its name must be in `SIGNED_RESULT_FIELDS`. */
const signed = z.unknown().optional();
const optionalText = z.string().optional();

const defineFields = <const Name extends string, Schema>(schema: Schema, names: readonly Name[]) =>
  Object.fromEntries(names.map((name) => [name, schema])) as Record<Name, Schema>;

/** A strict object in which null means absent, as other implementations write it. */
const defineRecord = <Shape extends z.ZodRawShape>(shape: Shape) => z.preprocess(omitNullFields, z.strictObject(shape));

export const omitNullFields = (value: unknown) =>
  isObject(value) ? Object.fromEntries(Object.entries(value).filter(([, field]) => field !== null)) : value;

/** Stops at the first invalid item; `z.array` would create an issue for each of up to a million. */
function createFailFastArray<Schema extends z.ZodType>(item: Schema) {
  return z.array(z.unknown()).transform((values, context) => {
    const items: z.output<Schema>[] = [];
    for (const [index, value] of values.entries()) {
      const parsed = item.safeParse(value);
      if (parsed.success) items.push(parsed.data);
      else {
        const [{ path = [], message = "" } = {}] = parsed.error.issues;
        context.addIssue({ code: "custom", path: [index, ...path], message });
        break;
      }
    }
    return items;
  });
}

export const hexHashSchema = z.string().regex(/^[0-9a-f]{64}$/, "expected 64 lowercase hex digits");
export const proofSchema = z
  .array(z.strictObject({ hash: hexHashSchema, siblingIsRight: z.boolean() }))
  .max(MAX_PROOF_STEPS);

/** Validates the field names, `v` and `sig`. Any other invalid value fails signature verification. */
export const envelopeSchema = defineRecord({
  ...defineFields(signed, ENVELOPE_FIELDS),
  v: z.literal(1),
  playbook: z
    .unknown()
    .refine((value) => !isObject(value) || Object.keys(value).length === 2, "expected id and version")
    .optional(),
  sig: z.string("expected a signature; receipts may have been off").min(1),
}).transform((envelope) => envelope as Envelope);

/** Its hash is signed, so only what is read before that comparison needs validation. */
const fieldManifestSchema = z.custom<FieldManifest>((value) => isObject(value) && value.v === 1, "expected v: 1");

export const receiptFields = {
  signed: envelopeSchema,
  fieldManifest: fieldManifestSchema.optional(),
  contentHash: optionalText,
  blockMerkleRoot: optionalText,
  blockLeaves: createFailFastArray(hexHashSchema).optional(),
  tokensUsed: z.number().optional(),
  confidence: z.number().optional(),
  ...defineFields(metadata, ["readOptions", "tokenEstimator", "truncationStrategy", "elapsedMs"]),
} satisfies FieldsOf<Receipt>;

export const receiptSchema = defineRecord(receiptFields);

/** Accepts a `receipt` object or a bare envelope. */
export const anyReceiptSchema = z.preprocess(
  (value) => (isObject(value) && "sig" in value ? { signed: value } : value),
  receiptSchema,
);

const requestFields = {
  url: z.union([z.string(), z.strictObject({ url: z.string(), finalUrl: z.string() })]).optional(),
  finalUrl: optionalText,
  receipt: anyReceiptSchema,
  actionPlanHash: optionalText,
  ...defineFields(metadata, ["actionTrace", "truncated", "truncationStrategy"]),
  ...defineFields(metadata, ["stepsRun", "access", "agentHints", "recovery", "timings", "timestamp", "session"]),
};

export const manifestEntryFields = {
  v: z.literal(1),
  url: z.string(),
  requestedUrl: optionalText,
  contentHash: optionalText,
  receipt: anyReceiptSchema.optional(),
  failureReceipt: envelopeSchema.optional(),
  failure: z.strictObject({ code: z.string(), message: metadata }).optional(),
  ok: z.boolean(),
  partial: signed,
  ...defineFields(metadata, ["change", "checkedAt", "title", "depth", "revisit", "file", "run", "warnings"]),
} satisfies FieldsOf<SavedEntry>;

/** What a crawl, a batch, a digest or a tool adds to the result for one URL. */
const itemFields = {
  entry: defineRecord(manifestEntryFields).optional(),
  ...defineFields(metadata, ["depth", "change", "index", "attempts", "latencyMs", "tokensEstimated"]),
  ...defineFields(metadata, ["tokens_estimated", "next_cursor", "focusQuery", "focusMatched"]),
  ...defineFields(metadata, ["mode", "steps", "omitted", "maxTokens", "hint"]),
};

export const pageFields = {
  ...requestFields,
  ...itemFields,
  ok: z.literal(true).optional(),
  markdown: optionalText,
  /** The Markdown of a digest item. */
  excerpt: optionalText,
  contentHash: optionalText,
  backend: optionalText,
  playbookId: optionalText,
  unchanged: metadata,
  ...defineFields(signed, SIGNED_RESULT_FIELDS),
  ...defineFields(metadata, ["title", "meta", "contentType", "confidence", "quality", "materializationKey"]),
  ...defineFields(metadata, ["deltaOnly", "compile", "focus", "completeness", "nextCursor"]),
  ...defineFields(metadata, ["statusCode", "llmsTxt", "cached", "cacheAgeS"]),
} satisfies FieldsOf<TranscodeSuccess>;

export const dataFields = {
  ...requestFields,
  ok: z.literal(true).optional(),
  backend: optionalText,
  ...defineFields(signed, ["data", "evidence", "missing", "partial"]),
  ...defineFields(metadata, ["selectors", "playbook"]),
} satisfies FieldsOf<ExtractSuccess>;

export const failureFields = {
  ...requestFields,
  ...itemFields,
  ok: z.literal(false),
  failure: z.looseObject({ code: z.string(), statusCode: z.number().optional() }).optional(),
  failureCode: optionalText,
  partial: z.literal(false).optional(),
  ...defineFields(metadata, ["agentMeta", "next_action", "message", "claim"]),
} satisfies FieldsOf<RequestFailure>;

const boundedProof = z.array(z.unknown()).max(MAX_PROOF_STEPS).pipe(proofSchema);
const passageFields = {
  blockIndex: z.int(),
  text: z.string(),
  sourceSelector: optionalText,
  leaf: z.string(),
  proof: boundedProof,
  url: optionalText,
  page: z.int().optional(),
  ocr: z.boolean().optional(),
  sourceProof: boundedProof.optional(),
};

const proofRootFields = {
  ok: z.literal(true).optional(),
  blockMerkleRoot: optionalText,
  receipt: anyReceiptSchema,
  fieldManifest: fieldManifestSchema.optional(),
};

export const citationFields = {
  ...passageFields,
  ...proofRootFields,
  found: z.literal(true).optional(),
  quote: z.string(),
  link: z.string(),
  continuation: createFailFastArray(z.strictObject(passageFields)).optional(),
} satisfies FieldsOf<Citation>;

export const markdownCitationFields = {
  quote: z.string(),
  link: z.string(),
  fetchedAt: z.string(),
  signedMarkdown: z.string(),
  proof: boundedProof.optional(),
  range: z.strictObject({ start: z.int().nonnegative(), end: z.int().nonnegative() }).optional(),
  receipt: anyReceiptSchema,
  fieldManifest: fieldManifestSchema.optional(),
} satisfies FieldsOf<MarkdownCitation>;

export const claimCheckFields = {
  ...proofRootFields,
  url: z.string(),
  keyId: optionalText,
  claim: z.string(),
  found: z.boolean(),
  retrieved: z.boolean(),
  proven: z.boolean().optional(),
  verdict: z.literal("not_evaluated"),
  matches: createFailFastArray(z.strictObject({ ...passageFields, score: z.number() })),
  ...defineFields(metadata, ["agentHints", "timestamp"]),
} satisfies FieldsOf<ClaimCheck>;

export const datasetFields = {
  ok: z.literal(true).optional(),
  manifest: defineRecord({
    v: z.literal(1),
    createdAt: z.string(),
    rowCount: z.number(),
    manifestRoot: optionalText,
    keyId: optionalText,
    alg: z.string(),
    sig: z.string(),
  }),
  rows: createFailFastArray(
    defineRecord({
      url: z.string(),
      finalUrl: z.string(),
      ok: z.boolean(),
      // An empty string would hash like an absent field.
      ...defineFields(z.string().min(1).optional(), ["contentHash", "blockMerkleRoot", "failureCode"]),
      rowLeaf: z.string(),
      receipt: envelopeSchema.optional(),
    }),
  ),
  status: optionalText,
  successCount: z.number().optional(),
  failureCount: z.number().optional(),
  ...defineFields(metadata, ["agentHints", "timestamp"]),
} satisfies FieldsOf<Dataset>;

const historyEntrySchema = defineRecord({
  seq: z.int().nonnegative(),
  observedAt: z.string(),
  event: z.enum(["first_seen", "changed"]),
  contentHash: z.string(),
  blockMerkleRoot: optionalText,
  contentDeltaTokens: z.number().optional(),
  prevEntryHash: optionalText,
  keyId: z.string().default(""),
  alg: z.string().default(""),
  sig: optionalText,
});

export const historySchema = z.array(z.unknown()).min(1).pipe(createFailFastArray(historyEntrySchema));

export const watchFields = {
  ok: z.literal(true).optional(),
  history: historySchema,
  latestEntry: historyEntrySchema.optional(),
  historyLength: z.number().optional(),
  contentHash: optionalText,
  url: optionalText,
  diff: signed,
  receipt: anyReceiptSchema.optional(),
  ...defineFields(metadata, ["firstSeen", "changed", "blockCount", "backend", "contentDeltaTokens"]),
  ...defineFields(metadata, ["firstSeenAt", "lastSeenAt", "lastChangedAt", "agentHints"]),
} satisfies FieldsOf<WatchSuccess>;

export type Parsed<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;
export type ParsedReceipt = Parsed<typeof receiptFields>;
