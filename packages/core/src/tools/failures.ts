import type { Decision, Failed, Failure } from "../failure.js";
import type { AgentHints } from "../pipeline/types.js";
import { toParameterNames } from "./arguments.js";
import type { ParameterPolicy } from "./parameter-policy.js";
import { type HeaderField, type TextSection, UNTRUSTED_NOTICE } from "./text.js";
import type { ToolDefinition } from "./tool-definition.js";
import { CAPABILITIES_TOOL, type ToolRegistry } from "./tool-registry.js";

/** The optional fields that operations add to a failure. */
export interface AnyFailed extends Failed {
  url?: string | { url?: string; finalUrl?: string; requested?: string; final?: string };
  agentHints?: Partial<AgentHints>;
  note?: string;
  items?: { url: string; failure?: Failure }[];
}

const HEAL_TOOL = "occam_playbook_heal";
const DEFAULT_NEXT_STEP = "Say so, or try another source. Do not fill it in from memory.";

export const isFailed = (result: unknown): result is AnyFailed => Object(result).ok === false;

/** Converts a failure to the tool's `failureFormat`. `invalid_arguments` also has the flat fields in every tool. */
export function buildFailureResult(definition: ToolDefinition | undefined, { failure, agentMeta, ...rest }: AnyFailed) {
  const { code: failureCode, ...details } = failure;
  const flat = failureCode === "invalid_arguments" && { failureCode, ...details };
  if (definition?.failureFormat === "error") return { ...rest, error: failure, ...flat };
  if (definition && !definition.failureFormat) return { ...rest, failure, agentMeta, ...flat };
  const hints = agentMeta.decisions.length > 0 && { agentHints: { ...agentMeta, ...rest.agentHints } };
  return { ...rest, failureCode, ...details, ...hints };
}

/** Rewrites an SDK failure with the tool's parameter names, and with hints that name only enabled tools. */
export function adaptFailure(definition: ToolDefinition, failed: AnyFailed, registry: ToolRegistry): AnyFailed {
  const { code, message } = failed.failure;
  if (code === "invalid_arguments") {
    const toolMessage = toParameterNames(definition, message);
    return {
      ...failed,
      failure: { ...failed.failure, message: toolMessage },
      ...(failed.note && { note: toolMessage }),
    };
  }
  const { agentHints } = failed;
  if (agentHints?.suggestedNext !== HEAL_TOOL || registry.isEnabled(HEAL_TOOL)) return failed;
  return { ...failed, agentHints: { warnings: agentHints.warnings, ...buildHealHints(agentHints, registry) } };
}

function buildHealHints(
  { doNot, decisions: healDecisions = [] }: Partial<AgentHints>,
  registry: ToolRegistry,
): AgentHints {
  const { profile, profileLocked } = registry.operator;
  if (profileLocked || !registry.isEnabled(HEAL_TOOL, profile)) {
    return {
      suggestedNext: "none",
      decisions: [{ action: "heal_unavailable", reason: "Playbooks are not on offer." }],
    };
  }
  const decisions: Decision[] = [
    {
      action: "widen_profile",
      reason: "Switch to the full profile.",
      tool: CAPABILITIES_TOOL,
      parameter: "profile=full",
    },
    { action: "relist_tools", reason: "List the tools again." },
    ...healDecisions,
  ];
  return { suggestedNext: CAPABILITIES_TOOL, doNot, decisions };
}

export function formatFailure(
  { failure, agentMeta, agentHints, url, items = [] }: AnyFailed,
  policy?: ParameterPolicy,
): TextSection[] {
  const { code, message, retryAfterMs, fix } = failure;
  const canSet = (parameter: string) => policy?.exposed.some(({ name }) => name === parameter.split("=")[0]);
  const steps = [...agentMeta.decisions, ...(agentHints?.decisions ?? [])]
    .filter(({ action, tool, parameter }) => action !== "heal_unavailable" && (tool || !parameter || canSet(parameter)))
    .map(({ reason, tool, parameter }) =>
      tool || parameter ? `${reason} (${[tool, parameter].join(" ").trim()})` : reason,
    );
  const defaultStep = /^invalid_/.test(code) ? "Correct the call and try again." : DEFAULT_NEXT_STEP;
  const header: HeaderField[] = [
    ["failed", code],
    ["url", typeof url === "string" ? url : (url?.finalUrl ?? url?.final ?? url?.requested)],
    ["reason", message],
    // Some messages quote the page, such as the list of its headings when `section` has no match.
    ["note", code !== "invalid_arguments" && message.includes('"') && UNTRUSTED_NOTICE],
    ["content", "unknown."],
    ...items.map((item): HeaderField => ["page", `${item.failure?.code} at ${item.url}`]),
    ["wait", retryAfterMs !== undefined && `${Math.ceil(retryAfterMs / 1000)} s`],
    ["the user can run", fix?.command],
    ...(steps.length > 0 ? [...new Set(steps)] : [defaultStep]).map((step): HeaderField => ["next", step]),
  ];
  return [{ header }];
}
