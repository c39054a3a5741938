import * as z from "zod";
import { OccamError } from "../failure.js";
import { buildUnsignedFailure } from "../pipeline/build-failure.js";
import { fetchWithFallback } from "../pipeline/fallback.js";
import { isHealable, MAX_VERIFY_RETRIES } from "../pipeline/heal-hint.js";
import { buildAgentHints } from "../pipeline/hints.js";
import { backendFields, urlField } from "../pipeline/options.js";
import { getPlaybookLibrary } from "../pipeline/playbook.js";
import { type RequestContext, runRequest } from "../pipeline/run-request.js";
import type { PipelineConfig } from "../pipeline/types.js";
import { createDraftPlaybook } from "../playbooks/draft.js";
import type { Operation } from "./operation.js";
import type { HealPlaybookResult, PlaybookDraft } from "./playbook-types.js";

const MIN_NODES = 50;
const MAX_NODES = 600;
const DO_NOT = ["dump_raw_html", "retry_transcode_before_save", "save_unreviewed_draft_without_lint"];

const schema = z.strictObject({
  url: urlField,
  failureReason: z
    .string()
    .trim()
    .toLowerCase()
    .default("thin_extract")
    .describe("The failure code to fix, or playbook_stale."),
  maxSkeletonNodes: z
    .int()
    .default(MAX_NODES)
    .meta({ description: "Maximum number of elements to outline, from 50 to 600.", toolDescription: "50 to 600" }),
  ...backendFields,
});

type Args = z.output<typeof schema>;

export const healPlaybook: Operation<typeof schema, HealPlaybookResult, PipelineConfig> = {
  name: "healPlaybook",
  summary: "Outline a page and draft a playbook for it.",
  positional: ["url"],
  schema,
  run: (args, context, signal) =>
    runRequest(
      context,
      args,
      signal,
      (request) => buildHealResult(request, args),
      (failed, trace) => ({ ...buildUnsignedFailure(failed, trace), failureReason: args.failureReason }),
    ),
};

async function buildHealResult(request: RequestContext, args: Args): Promise<PlaybookDraft> {
  validateFailureReason(args);
  const { context, target, trace } = request;
  const maxNodes = Math.min(MAX_NODES, Math.max(MIN_NODES, args.maxSkeletonNodes));
  const { result: outline } = await fetchWithFallback(request, args, {
    name: "outlinePage",
    getOptions: () => ({ maxNodes }),
    isThin: ({ isThin }) => isThin,
  });
  const { domSkeleton, landmarks, dataTestIds, mainCandidates } = outline;
  const url = new URL(trace.finalUrl);
  const draft = createDraftPlaybook(url, outline, trace.backend, getPlaybookLibrary(context).resolveUrl(url));
  const noDraft = draft ? [] : ["no_draft: no content candidate was found."];
  return {
    ok: true,
    url: target.href,
    failureReason: args.failureReason,
    domSkeleton,
    anchors: { landmarks, dataTestIds, mainCandidates },
    ...(draft && { draftPlaybookJson: JSON.stringify(draft, undefined, 2) }),
    agentHints: {
      ...buildAgentHints([...trace.warnings, ...getPlaybookLibrary(context).warnings, ...noDraft]).agentHints,
      suggestedNext: "occam_playbook_save",
      doNot: [...DO_NOT],
      maxVerifyRetries: MAX_VERIFY_RETRIES,
    },
  };
}

function validateFailureReason(args: Args): void {
  const reason = args.failureReason;
  if (reason === "playbook_stale" || isHealable(reason, args)) return;
  if (!/^[a-z][a-z\d_]*$/.test(reason)) {
    throw new OccamError(
      "invalid_failure_reason",
      `failureReason: expected a failure code such as "thin_extract", received ${JSON.stringify(reason)}.`,
    );
  }
  const condition = isHealable(reason, { sessionProfile: "any" }) ? " without a session" : "";
  throw new OccamError("heal_not_applicable", `failureReason: selectors cannot fix ${reason}${condition}.`);
}
