import type { Decision, Failed } from "../failure.js";
import { assessFailureAccess } from "./access.js";
import type { ClientContext } from "./context.js";
import { buildAgentHints } from "./hints.js";
import { issueNegativeReceipt } from "./signing.js";
import type { RequestTrace } from "./trace.js";
import type { RequestFailure } from "./types.js";

const CHECK_EFFECTS: Decision = {
  action: "stop",
  reason: "The actions may have had effects. Check for them before you run the steps again.",
};

/** Adds the URLs, backend attempts, timings and negative receipt of a request to `failed`. */
export function buildFailure(context: ClientContext, cause: Failed, trace: RequestTrace): RequestFailure {
  const failed = trace.actionProgress ? toActionFailure(cause, trace) : cause;
  const { url, finalUrl, backend, recovery } = trace;
  const [decision] = failed.agentMeta.decisions;
  const access = assessFailureAccess(failed.failure);
  const receipt = issueNegativeReceipt(context, { url, finalUrl, backend }, failed.failure);
  return {
    ...failed,
    url: { url, finalUrl },
    ...trace.actionProgress,
    ...(decision && { next_action: formatNextAction(decision) }),
    ...buildAgentHints([...trace.warnings, ...(access?.disposition === "restricted" ? ["access_restricted"] : [])]),
    ...(recovery.length > 0 && { recovery: [...recovery] }),
    ...(access && { access }),
    ...(receipt && { receipt }),
    timings: trace.timings,
  };
}

/** Removes typed text, and any advice to retry: the actions may have had effects. */
function toActionFailure(failed: Failed, { redactor }: RequestTrace): Failed {
  const { retryable, message, ...failure } = failed.failure;
  const decisions = failed.agentMeta.decisions.map((decision) =>
    decision.action === "retry_transcode" ? CHECK_EFFECTS : decision,
  );
  const redactedFailure = { ...failure, message: redactor?.redactMessage(message) ?? message };
  return { ...failed, failure: redactedFailure, agentMeta: { decisions: structuredClone(decisions) } };
}

/** The failure of an operation that returns no page text, and therefore signs no negative receipt. */
export const buildUnsignedFailure = (failed: Failed, trace: RequestTrace) => ({
  ...failed,
  url: trace.url,
  ...buildAgentHints(trace.warnings),
});

function formatNextAction({ action, parameter, reason, tool }: Decision): string {
  return `${action}${parameter ? `(${parameter})` : ""}: ${reason}${tool ? ` [${tool}]` : ""}`;
}
