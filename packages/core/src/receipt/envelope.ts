import manifest from "../../package.json" with { type: "json" };
import { toCanonicalJson } from "./canonical-json.js";
import { type FieldManifest, formatToolchainSuffix } from "./field-manifest.js";
import { ALGORITHM, formatTimestamp, type Signer } from "./signature.js";

/** The signed statement about one request: Receipt v1, as defined in `docs/receipts.md`. */
export interface Envelope {
  v: 1;
  /** `negative` records a wall or a missing page. */
  kind: "extraction" | "negative";
  url: string;
  finalUrl: string;
  backend: string;
  /** UTC, in whole seconds, by the signer's clock. */
  ts: string;
  /** `name/version`, then `+fields.` and the hash of the field manifest. */
  toolchain: string;
  playbook?: { id: string; version: string };
  /** `sha256:` and the hash of the Markdown. */
  contentHash?: string;
  blockMerkleRoot?: string;
  /** True if `blockMerkleRoot` covers every block of the page, untruncated. */
  leafSetComplete?: true;
  /** The hash of the actions that ran before the page was read. */
  actionPlanHash?: string;
  tokens?: number;
  failureCode?: string;
  statusCode?: number;
  confidence?: number;
  keyId: string;
  alg: string;
  sig: string;
}

export const ENVELOPE_FIELDS: readonly Exclude<keyof Envelope, "sig">[] = [
  "v",
  "kind",
  "url",
  "finalUrl",
  "backend",
  "ts",
  "toolchain",
  "playbook",
  "contentHash",
  "blockMerkleRoot",
  "leafSetComplete",
  "actionPlanHash",
  "tokens",
  "failureCode",
  "statusCode",
  "confidence",
  "keyId",
  "alg",
];

/** Returns the text that `sig` covers, independent of property order. */
export function serializeEnvelope(envelope: Partial<Envelope>): string {
  const playbook = envelope.playbook && { id: envelope.playbook.id, version: envelope.playbook.version };
  return toCanonicalJson({ ...envelope, playbook }, ENVELOPE_FIELDS);
}

export type Statement = Omit<Envelope, "v" | "ts" | "toolchain" | "keyId" | "alg" | "sig">;

export function signEnvelope(statement: Statement, signer: Signer, fieldManifest?: FieldManifest): Envelope {
  const toolchain = `occam/${manifest.version}${formatToolchainSuffix(fieldManifest)}`;
  const text = serializeEnvelope({
    ...statement,
    v: 1,
    ts: formatTimestamp(),
    toolchain,
    keyId: signer.keyId,
    alg: ALGORITHM,
  });
  // Parsing the signed text guarantees that the envelope has exactly the signed fields.
  return { ...JSON.parse(text), sig: signer.sign(text) };
}
