import { readBody } from "@occam/core/backend";
import type { RequestContext } from "./environment.js";
import { ApiError } from "./errors.js";

/** Counts operations in progress, and rejects one past the limit instead of queueing it. */
export class AdmissionLimiter {
  activeCount = 0;

  constructor(
    private readonly limit: number,
    private readonly description: string,
  ) {}

  /** Throws `server_overloaded`. Dispose of the result when the operation ends. */
  acquireSlot(): Disposable {
    if (this.activeCount >= this.limit)
      throw new ApiError("server_overloaded", `The server is at its limit of ${this.limit} ${this.description}.`);
    this.activeCount++;
    return { [Symbol.dispose]: () => void this.activeCount-- };
  }
}

/** Reads the body, or throws `request_too_large`, which names `variable`, as soon as it exceeds `maxBytes`. */
export async function readRequestBody({ env: { incoming } }: RequestContext, maxBytes: number, variable: string) {
  if (Number(incoming.headers["content-length"] ?? 0) <= maxBytes) {
    // The socket stays open, so that the client receives the 413.
    const { body, truncated } = await readBody(incoming.iterator({ destroyOnReturn: false }), maxBytes);
    if (!truncated) return body;
  }
  throw new ApiError("request_too_large", `The request body has more than ${maxBytes} bytes (${variable}).`);
}
