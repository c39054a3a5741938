import { OccamError } from "../../failure.js";

export function createBrokenError(cause: string): OccamError {
  return new OccamError("extraction_failed", `The document is damaged: ${cause}.`, { reason: "document_broken" });
}

export function createTruncatedError(cause: string): OccamError {
  const message = `The document is truncated: ${cause}. Download or copy it again.`;
  return new OccamError("extraction_failed", message, { reason: "document_truncated" });
}

export function createEncryptedError(protection = "a password"): OccamError {
  const message = `The document is encrypted: it is protected by ${protection}. Use an unencrypted copy.`;
  return new OccamError("extraction_failed", message, { reason: "document_encrypted" });
}
