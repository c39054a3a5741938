import type { AgentHints } from "./types.js";

/** Returns the `agentHints` field, or `{}` if `warnings` is empty. */
export function buildAgentHints(warnings: readonly string[]): { agentHints?: AgentHints } {
  return warnings.length > 0 ? { agentHints: { suggestedNext: "none", warnings: [...new Set(warnings)] } } : {};
}
