import type { OccamError } from "../failure.js";
import type { HttpClient } from "../net/http-client.js";
import { type HttpRequest, isSuccess, type ReadOptions, type ResponseHead } from "../net/request.js";
import type { FetchedDocument } from "./backend.js";

/** The body of an error response is read only to detect a bot challenge. */
const ERROR_BODY_BYTES = 256 << 10;

export interface SizeLimit {
  maxBytes: number;
  /** The error for a body that exceeds `maxBytes`. */
  createError(): OccamError;
}

export interface HttpOptions extends Pick<ReadOptions, "refreshTarget"> {
  /** The limit for a body's format, or `undefined` for an unsupported format. */
  findSizeLimit(head: ResponseHead, prefix: Uint8Array): SizeLimit | undefined;
}

/** The HTTP backend. Returns the full body, or only a prefix for an error status or an unsupported format. */
export async function fetchOverHttp(
  network: HttpClient,
  request: HttpRequest,
  { findSizeLimit, refreshTarget }: HttpOptions,
): Promise<FetchedDocument> {
  let limit = undefined as SizeLimit | undefined;
  const getMaxBytes = (head: ResponseHead, prefix: Uint8Array) => {
    if (!isSuccess(head.status)) return ERROR_BODY_BYTES;
    limit = findSizeLimit(head, prefix);
    return limit?.maxBytes ?? prefix.length;
  };
  const { url, status, headers, body, truncated } = await network.read(request, {
    maxBytes: getMaxBytes,
    refreshTarget,
  });
  if (truncated && isSuccess(status) && limit) throw limit.createError();
  return { url, status, headers, body };
}
