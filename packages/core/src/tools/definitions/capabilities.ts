import * as z from "zod";
import { toInvalidArgumentsFailure } from "../../operations/operation.js";
import { isWithinProfile, PROFILES, type Profile } from "../profiles.js";
import { defineTool, type ToolArguments, type ToolContext } from "../tool-definition.js";
import { CAPABILITIES_TOOL, type ToolRegistry } from "../tool-registry.js";

const schema = z.strictObject({
  contextTokens: z.int().min(1024).max(2_000_000).optional().meta({ toolDescription: "1024 to 2000000" }),
  modelId: z.string().max(200).optional(),
  clear: z.boolean().optional().meta({ toolDescription: "Forget what was declared" }),
  profile: z
    .preprocess((name) => (typeof name === "string" ? name.trim().toLowerCase() : name), z.enum(PROFILES))
    .optional(),
});

async function updateCapabilities(args: ToolArguments, { registry }: ToolContext) {
  const parsed = schema.safeParse(args);
  if (!parsed.success) {
    const failed = toInvalidArgumentsFailure(parsed.error);
    return { ...describeCapabilities(registry), note: failed.failure.message, ...failed };
  }
  const { clear, profile, ...declared } = parsed.data;
  registry.declared = { ...(clear ? {} : registry.declared), ...declared };
  const rejectionReason = profile && findRejectionReason(profile, registry);
  const previousProfile = registry.profile;
  if (profile && !rejectionReason) registry.profile = profile;
  return {
    ok: true as const,
    ...describeCapabilities(registry),
    note: rejectionReason ?? "A call that names no budget gets outputBudgetTokens.",
    profileApplied: profile !== undefined && !rejectionReason,
    listChangedSent: registry.profile !== previousProfile,
  };
}

function findRejectionReason(profile: Profile, { operator }: ToolRegistry): string | undefined {
  if (operator.profileLocked) return "The profile is locked, and was not changed.";
  if (isWithinProfile(profile, operator.profile)) return undefined;
  return `The operator allows no profile above ${operator.profile}, so it was not changed.`;
}

function describeCapabilities({ contextTokens, declared, operator, budget, profile }: ToolRegistry) {
  return {
    configured: contextTokens !== undefined,
    contextTokens: contextTokens ?? null,
    outputBudgetTokens: budget,
    suggestedProfile:
      !contextTokens || contextTokens < 8192 ? "reader" : contextTokens < 32_768 ? "researcher" : "full",
    modelId: declared.modelId ?? operator.modelId ?? null,
    source: declared.contextTokens ? "tool" : contextTokens ? "env" : null,
    activeProfile: profile,
    profileApplied: false,
    profileLocked: operator.profileLocked,
    listChangedSent: false,
  };
}

export const capabilitiesTool = defineTool(
  { schema, run: updateCapabilities },
  {
    name: CAPABILITIES_TOOL,
    description: "Declare your context window, so that answers fit it, or switch the set of tools.",
    enabledBy: "reader",
    parameters: ["context_tokens", "model_id", "clear", "profile"],
    failureFormat: "flat",
    stateful: true,
    formatResult: ({ contextTokens, outputBudgetTokens, activeProfile, note }) => [
      {
        header: [
          ["contextTokens", contextTokens ?? "not declared"],
          ["outputBudgetTokens", outputBudgetTokens],
          ["profile", activeProfile],
          ["note", note],
        ],
      },
    ],
  },
);
