import * as z from "zod";
import { createFailure, OccamError } from "../../failure.js";
import { computeShortHash } from "../../hash.js";
import { buildUnsignedFailure } from "../../pipeline/build-failure.js";
import { fetchWithFallback } from "../../pipeline/fallback.js";
import { buildAgentHints } from "../../pipeline/hints.js";
import { backendFields, urlField } from "../../pipeline/options.js";
import { findPlaybook, getPreferredBackend, withRoutingWarning } from "../../pipeline/playbook.js";
import { type RequestContext, runRequest } from "../../pipeline/run-request.js";
import type { PipelineConfig } from "../../pipeline/types.js";
import { fieldRuleSchema } from "../../playbooks/schema.js";
import { type Fact, hasExtractedValue } from "../../structured/fact.js";
import { getRuleAttribute } from "../../structured/field-rule.js";
import { toRequestUrl } from "../../url.js";
import type { Operation } from "../operation.js";
import type { ExtractKnowledgeResult, Knowledge } from "../playbook-types.js";
import { type FieldPlan, planFields, planFieldsAfterRedirect } from "./field-plan.js";

const schema = z.strictObject({
  url: urlField,
  schema: z.record(z.string(), z.strictObject(fieldRuleSchema.shape)).optional().meta({
    description: 'Field rules by name. Overrides the playbook\'s: {"price": {"selector": ".price"}}.',
    toolDescription: 'JSON: {"price":{"selector":".price"}}. Default: what the page declares',
  }),
  ...backendFields,
});

type Args = z.output<typeof schema>;

export const extractKnowledge: Operation<typeof schema, ExtractKnowledgeResult, PipelineConfig> = {
  name: "extractKnowledge",
  summary: "Extract named facts from a page, using a schema, its playbook or its structured data.",
  positional: ["url"],
  schema,
  async run(args, context, signal) {
    const startedAt = performance.now();
    const result = await runRequest(
      context,
      args,
      signal,
      (request) => extractFacts(request, args),
      buildUnsignedFailure,
    );
    return { ...result, latencyMs: Math.round(performance.now() - startedAt) };
  },
};

async function extractFacts(request: RequestContext, args: Args): Promise<ExtractKnowledgeResult> {
  const { target, trace } = request;
  const playbook = findPlaybook(request, {});
  const plan = planFields(request, target.url, args.schema);
  const createPlanFailure = ({ code, message, details }: OccamError, { source }: FieldPlan) => ({
    ...buildUnsignedFailure(createFailure(code, message, details), trace),
    ...source,
  });
  if (plan.error && !plan.allowsDeclaredFacts) return createPlanFailure(plan.error, plan);

  const preferredBackend = getPreferredBackend(playbook, args);
  const getFinalPlan = (finalUrl: URL) => (args.schema ? plan : planFieldsAfterRedirect(request, plan, finalUrl));
  const { result, document } = await withRoutingWarning(request, playbook?.id, preferredBackend, () =>
    fetchWithFallback(
      request,
      { backendPolicy: preferredBackend ?? args.backendPolicy },
      {
        name: "extractFacts",
        getOptions: (finalUrl) => ({ fields: getFinalPlan(finalUrl).fields }),
        shouldPreferPool: ({ fields = {} }) => Object.values(fields).some((rule) => getRuleAttribute(rule) === "regex"),
        isThin: ({ facts, limitError }, { fields }) =>
          fields !== undefined && !limitError && !facts.some(hasExtractedValue),
      },
    ),
  );

  const finalPlan = getFinalPlan(new URL(document.url));
  const { facts, limitError, warnings = [] } = result;
  if (limitError) {
    const error = new OccamError("extraction_failed", limitError.message, { reason: limitError.reason });
    return { ...createPlanFailure(error, finalPlan), partialFacts: facts };
  }
  if (finalPlan.error && facts.length === 0) return createPlanFailure(finalPlan.error, finalPlan);
  return buildKnowledgeResult(request, finalPlan, facts, warnings);
}

function buildKnowledgeResult(
  { target, trace }: RequestContext,
  plan: FieldPlan,
  facts: Fact[],
  warnings: string[],
): Knowledge {
  const emptyNames = facts.filter(({ value }) => value === "").map(({ name }) => name);
  const confidence = Number((1 - emptyNames.length / facts.length).toFixed(4));
  const elapsedMs = Math.round(trace.elapsedMs);
  const unmatched = emptyNames.length > 0 ? [`fields_unmatched: no value matched for ${emptyNames.join(", ")}.`] : [];
  return {
    ok: true,
    url: target.href,
    ...(plan.fields && plan.source),
    facts,
    meta: { koId: computeShortHash(toRequestUrl(target.url).href) },
    latencyMs: elapsedMs,
    backend: `css_extract_${trace.backend}`,
    confidence,
    receipt: { confidence, elapsedMs },
    ...buildAgentHints([...trace.warnings, ...warnings, ...unmatched, ...plan.notes]),
  };
}
