import { createLimitError, getErrorCode, OccamError } from "../failure.js";

export const MAX_HEADER_BYTES = 256 << 10;

const TLS = /^ERR_(SSL|TLS|OSSL)_|CERT|^UNABLE_TO_|^EPROTO$|^(INVALID_CA|INVALID_PURPOSE|PATH_LENGTH_EXCEEDED)$/;
const TIMEOUT = /^ETIMEDOUT$|^UND_ERR_\w+_TIMEOUT$/;
const COMPRESSION = /^(Z|ZSTD)_|^ERR__?(BROTLI|ERROR)_/;
const DNS = /^(ENOTFOUND|EAI_\w+)$/;

/** Maps a socket, TLS, HTTP parser or zlib error to an `OccamError`. Copies its `code`, never its message. */
export function toNetworkError(error: unknown, { host }: URL): OccamError {
  if (error instanceof OccamError) return error;
  const code = getErrorCode(error);
  if (TLS.test(code)) return new OccamError("tls_error", `The TLS connection to ${host} failed (${code}).`);
  if (TIMEOUT.test(code)) return new OccamError("timeout", `The connection to ${host} timed out.`);
  if (DNS.test(code)) return new OccamError("dns_error", `The DNS lookup for ${host} failed.`);
  if (code === "UND_ERR_HEADERS_OVERFLOW")
    return createLimitError("header_bytes", MAX_HEADER_BYTES, "bytes of headers");
  if (COMPRESSION.test(code)) {
    return new OccamError("network_error", `${host} sent a truncated or corrupt compressed body.`, {
      reason: "bad_compression",
    });
  }
  const outcome = code === "ECONNREFUSED" ? "was refused" : "failed before the response was complete";
  return new OccamError("network_error", `The connection to ${host} ${outcome}${code && ` (${code})`}.`);
}
