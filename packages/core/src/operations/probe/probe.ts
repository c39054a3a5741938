import * as z from "zod";
import type { Failed } from "../../failure.js";
import { isPrivateHost } from "../../net/address.js";
import type { ResponseHead } from "../../net/request.js";
import { isPrivateUrl } from "../../net/ssrf-guard.js";
import { assessAccess } from "../../pipeline/access.js";
import type { ClientContext } from "../../pipeline/context.js";
import { getNetwork } from "../../pipeline/crawl-policy.js";
import { buildHttpRequest, detectDocumentKind, findRefreshTarget } from "../../pipeline/fetch.js";
import { sessionFields, urlField } from "../../pipeline/options.js";
import { getExecutionOptions, toSource } from "../../pipeline/run-document-task.js";
import { type RequestContext, runRequest } from "../../pipeline/run-request.js";
import { assertSuccessStatus } from "../../pipeline/status.js";
import type { RequestTrace } from "../../pipeline/trace.js";
import type { PipelineConfig } from "../../pipeline/types.js";
import { raceWithSignal } from "../../scheduling/deadline.js";
import { getHostname, isWebUrl } from "../../url.js";
import { runTask } from "../../workers/run-task.js";
import { createEmptyTrace, type Operation } from "../operation.js";
import { findDomainTier } from "./domain-tiers.js";
import { buildClassification, listWarnings, recommendBackend } from "./recommendation.js";
import type { ProbeFacts, ProbeFailure, ProbeResult, ProbeSuccess } from "./types.js";

const MAX_BYTES = 256 << 10;
const MAX_TIMEOUT_MS = 120_000;

const probeSchema = z.strictObject({
  url: urlField,
  timeoutMs: z.int().default(10_000).describe("Give up after this long, from 1 to 120000."),
  includeSocialMeta: z.boolean().optional().describe("Also return the page's OpenGraph and Twitter tags."),
  ...sessionFields,
});

type ProbeArgs = z.output<typeof probeSchema>;

export const probe: Operation<typeof probeSchema, ProbeResult, PipelineConfig> = {
  name: "probe",
  summary: "Tell, with one cheap request, what a URL is and whether it can be read.",
  positional: ["url"],
  schema: probeSchema,
  run: probeUrl,
  extendFailure: (failed, url) => toProbeFailure(failed, createEmptyTrace(url)),
};

export function probeUrl(
  args: ProbeArgs,
  context: ClientContext<PipelineConfig>,
  signal?: AbortSignal,
): Promise<ProbeResult> {
  const clamped = { ...args, timeoutMs: Math.min(MAX_TIMEOUT_MS, Math.max(1, args.timeoutMs)) };
  return runRequest(
    context,
    { ...clamped, softDeadlineMs: clamped.timeoutMs },
    signal,
    (requestContext) => fetchAndAnalyze(requestContext, clamped),
    toProbeFailure,
  );
}

async function fetchAndAnalyze(
  requestContext: RequestContext,
  { timeoutMs, includeSocialMeta }: ProbeArgs,
): Promise<ProbeSuccess> {
  const { context, target, trace, signal } = requestContext;
  const request = buildHttpRequest(requestContext, { timeoutMs });
  const response = await getNetwork(context).read(request, {
    maxBytes: getPrefixLimit,
    refreshTarget: findRefreshTarget,
  });
  await assertSuccessStatus(requestContext, response);
  const source = { ...toSource(requestContext, response), truncated: response.truncated };
  const options = { statusCode: response.status, includeSocialMeta };
  const analysis = await runTask("probe", source, options, getExecutionOptions(requestContext));
  const { kind, mediaType } = analysis.format;

  const tier = await findDomainTier(target.url, context.settings.domainTiersPath, trace.warnings);
  const classification = buildClassification(analysis, tier);
  const recommendation = recommendBackend(classification, analysis, tier);
  const warnings = [...trace.warnings, ...listWarnings(classification), ...analysis.featureHints];
  if (kind === "html" ? response.truncated : Number(response.headers["content-length"]) > MAX_BYTES) {
    warnings.push("large_page: only its start was looked at. Read it with maxTokens or a focus.");
  }
  const isPrivate = await raceWithSignal(isPrivateUrl(target.url, context.settings), signal);
  return {
    ok: true,
    ...buildProbeFacts(trace, isPrivate ? "local_private" : "local_public"),
    classification,
    recommendation,
    statusCode: response.status,
    contentType: mediaType,
    access: assessAccess(analysis.accessEvidence),
    ...(analysis.socialMeta && { socialMeta: analysis.socialMeta }),
    agentHints: { suggestedNextTool: recommendation.backend === "none" ? "none" : "occam_transcode", warnings },
  };
}

/** For other formats than HTML, only the media type is needed. */
const getPrefixLimit = (head: ResponseHead, start: Uint8Array) =>
  detectDocumentKind(head, start) === "html" ? MAX_BYTES : start.length;

function toProbeFailure(result: Failed, trace: RequestTrace): ProbeFailure {
  const { code, message, reason, statusCode } = result.failure;
  const warnings = [...trace.warnings, ...(reason === "captcha_or_challenge" ? [`likely_challenge: ${message}`] : [])];
  const url = URL.parse(trace.url);
  const isBlocked = !url || !isWebUrl(url) || code === "url_not_allowed";
  const isPrivate = code === "private_url_blocked" || (!isBlocked && isPrivateHost(getHostname(url)));
  return {
    ...result,
    ...buildProbeFacts(trace, isBlocked ? "blocked_by_policy" : isPrivate ? "local_private" : "local_public"),
    ...(statusCode !== undefined && { statusCode }),
    ...(warnings.length > 0 && { agentHints: { suggestedNextTool: "none", warnings } }),
  };
}

function buildProbeFacts(
  { url, finalUrl, hops, elapsedMs }: RequestTrace,
  privacyMode: ProbeFacts["policy"]["privacyMode"],
) {
  return {
    url: { requested: url, ...(hops.length > 0 && { final: finalUrl }) },
    policy: { privacyMode },
    ...(hops.length > 1 && { redirectChain: hops }),
    probeLatencyMs: Math.round(elapsedMs),
    timestamp: new Date().toISOString(),
  };
}
