import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** A playbook for loopback servers. */
export const createPlaybook = (fields: object = {}) => ({
  schema_version: "1.0",
  id: "ferry",
  hosts: ["127.0.0.1"],
  extract: { contentSelectors: ["article"] },
  ...fields,
});

export function writeTestFile(directory: string, name: string, content: object | string): string {
  mkdirSync(directory, { recursive: true });
  const isRaw = typeof content === "string" || content instanceof Uint8Array;
  writeFileSync(join(directory, name), isRaw ? content : JSON.stringify(content, undefined, 2));
  return join(directory, name);
}

export const getWarnings = (result: { agentHints?: { warnings?: string[] } }) =>
  (result.agentHints?.warnings ?? []).filter((warning) => !/browser/.test(warning.split(":")[0]));
