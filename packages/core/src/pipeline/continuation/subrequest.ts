import { OccamError } from "../../failure.js";
import { withDeadline } from "../../scheduling/deadline.js";
import { selectCredentials } from "../fetch.js";
import { computeRemainingMs, createSubrequest, MAX_DEADLINE_MS, type RequestContext } from "../run-request.js";

/**
 * Runs `load` for another part of the document at `url`, under the policies and the deadline of `request`. An expected
 * failure is returned rather than thrown, a timeout included, so that the caller keeps the parts that it has.
 */
export async function loadPart<T>(
  request: RequestContext,
  url: URL,
  load: (subrequest: RequestContext) => Promise<T>,
  maxTimeoutMs = MAX_DEADLINE_MS,
): Promise<T | OccamError> {
  const { target, trace, deadlineMs = MAX_DEADLINE_MS } = request;
  const remainingMs = computeRemainingMs(request);
  if (remainingMs <= 0) return new OccamError("timeout", `The call has used its deadline of ${deadlineMs} ms.`);
  const timeoutMs = Math.ceil(Math.min(maxTimeoutMs, remainingMs));
  const subrequest = {
    ...createSubrequest(request),
    target: { ...target, url, href: url.href, credentials: selectCredentials(target, url) },
    deadlineMs: timeoutMs,
  };
  try {
    return await withDeadline(timeoutMs, "The request", request.signal, (signal) => load({ ...subrequest, signal }));
  } catch (error) {
    request.signal?.throwIfAborted();
    if (error instanceof OccamError) return error;
    throw error;
  } finally {
    // The cache checks every hop against the address policy. The last hop remains the final URL.
    trace.hops.splice(-1, 0, ...subrequest.trace.hops);
    trace.warnings.push(...subrequest.trace.warnings.filter((warning) => !trace.warnings.includes(warning)));
  }
}
