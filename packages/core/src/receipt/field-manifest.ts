// Receipt v1 signs only the Markdown and the blocks' text. The field manifest extends that signature to all other content.
import { OccamError } from "../failure.js";
import { sha256 } from "../hash.js";

/** The result fields that hold page content or describe its extent. To sign a new field, add it here. */
export const SIGNED_RESULT_FIELDS = [
  "blocks",
  "chunks",
  "tables",
  "mediaRefs",
  "feed",
  "toc",
  "mustContain",
  "diff",
  "screenshot",
  "html",
  "rawHtml",
  "links",
  "imageUrls",
  "partial",
  "data",
  "evidence",
  "missing",
  "claim",
  "found",
  "proven",
] as const;

export type SignedResultField = (typeof SIGNED_RESULT_FIELDS)[number];

/** The hashes of a result's content other than its Markdown. The envelope's `toolchain` ends in the hash of this. */
export interface FieldManifest {
  v: 1;
  /** By field name. */
  hashes: Partial<Record<SignedResultField, string>>;
  /** The number of leaves under `blockMerkleRoot`, which the root alone does not determine. */
  blockCount?: number;
  /** The Merkle root of each block's `url`, `page` and `ocr`, if any block has one of them. */
  sourceRoot?: string;
  /** The index of each block that follows omitted text, as under `focusQuery`. A quotation must not span one. */
  gaps?: readonly number[];
  /** The Merkle root of the Markdown's passages, so that `searchSite` can cite one without the whole page. */
  passageRoot?: string;
  /** True if `markdown` is empty, and `contentHash` is the hash of the text that was omitted. */
  markdownOmitted?: true;
}

export type FieldManifestDetails = Omit<FieldManifest, "v" | "hashes">;

const MAX_FIELD_DEPTH = 256;
const TOOLCHAIN_SUFFIX = /\+fields\.(\w+)$/;
export const NO_FIELDS = "none";

/** Hashes a JSON value as RFC 8785 serializes it, so that the order of its keys is irrelevant. */
export const hashJson = (value: unknown): string => sha256(serializeSorted(value, 0));

/** Returns undefined if there is nothing to sign beyond the Markdown. */
export function createFieldManifest(fields: object, details: FieldManifestDetails): FieldManifest | undefined {
  const hashes = SIGNED_RESULT_FIELDS.flatMap((name) => {
    const value = Reflect.get(fields, name);
    return value == null ? [] : [[name, hashJson(value)]];
  });
  const presentDetails = Object.entries(details).filter(([, value]) => value !== undefined);
  if (hashes.length + presentDetails.length === 0) return undefined;
  return { v: 1, hashes: Object.fromEntries(hashes), ...Object.fromEntries(presentDetails) };
}

/**
 * Formats SemVer build metadata. A new envelope field would invalidate the signature for every Receipt v1 verifier,
 * and a separate signature could be stripped; `toolchain` is signed free text.
 */
export const formatToolchainSuffix = (manifest: FieldManifest | undefined): string =>
  `+fields.${manifest ? hashJson(manifest) : NO_FIELDS}`;

/** Returns the manifest's hash or `NO_FIELDS`; undefined if the signer implements only Receipt v1. */
export const findFieldManifestHash = (toolchain: unknown): string | undefined =>
  TOOLCHAIN_SUFFIX.exec(String(toolchain))?.[1];

function serializeSorted(value: unknown, depth: number): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value) ?? "null";
  if (depth > MAX_FIELD_DEPTH)
    throw new OccamError("invalid_receipt", `A signed field is nested more than ${MAX_FIELD_DEPTH} levels deep.`);
  if (value instanceof Date) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map((item) => serializeSorted(item, depth + 1))}]`;
  const record = value as Record<string, unknown>;
  const keys = Object.keys(record).filter((key) => record[key] !== undefined);
  return `{${keys.sort().map((key) => `${JSON.stringify(key)}:${serializeSorted(record[key], depth + 1)}`)}}`;
}
