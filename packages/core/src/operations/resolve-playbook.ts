import * as z from "zod";
import { createFailure, OccamError } from "../failure.js";
import type { ClientContext } from "../pipeline/context.js";
import { getHandleRegistry } from "../pipeline/handles.js";
import { buildAgentHints } from "../pipeline/hints.js";
import { urlField } from "../pipeline/options.js";
import { getPlaybookLibrary } from "../pipeline/playbook.js";
import { getKeyring } from "../pipeline/signing.js";
import type { PipelineConfig } from "../pipeline/types.js";
import type { ResolvedEntry } from "../playbooks/library.js";
import { findPageClass } from "../playbooks/match.js";
import { checkSignature } from "../playbooks/signature.js";
import { isWebUrl, stripUserinfo } from "../url.js";
import type { Operation } from "./operation.js";
import type { ResolvePlaybookResult } from "./playbook-types.js";

const MAX_LESSONS = 10;

const schema = z.strictObject({
  url: urlField.meta({
    description: "A URL, a bare host or a search handle.",
    toolDescription: "URL, host or search handle",
  }),
  schemaVersion: z.string().trim().default("1.0").describe("The expected playbook format version."),
  includeLessons: z.boolean().optional().describe("Also return the last ten lessons of a saved playbook."),
});

export const resolvePlaybook: Operation<typeof schema, ResolvePlaybookResult, PipelineConfig> = {
  name: "resolvePlaybook",
  summary: "Show the playbook that applies to a URL, without a network request.",
  positional: ["url"],
  schema,
  async run(args, context) {
    const input = getHandleRegistry(context).resolveHandle(args.url).trim();
    const url = URL.parse(input.includes("://") ? input : `https://${input}`);
    if (!url || !isWebUrl(url)) throw new OccamError("invalid_arguments", "url: expected an http(s) URL or a host.");

    const resolved = getPlaybookLibrary(context).resolveUrl(url);
    const common = {
      url: stripUserinfo(input),
      ...buildAgentHints(getPlaybookLibrary(context).warnings),
      timestamp: new Date().toISOString(),
    };
    if (!resolved) return { ...createFailure("playbook_not_found", `No playbook matches ${url.host}.`), ...common };
    const signature = checkSignature(resolved.text, loadLocalKey(context));
    // Cloned, so that a caller cannot mutate the cached playbook.
    return { ok: true, ...structuredClone(buildPlaybookView(resolved, url, args)), signature, ...common };
  },
};

function buildPlaybookView(
  { playbook, matchedHost, provenance, sourcePath }: ResolvedEntry,
  url: URL,
  args: z.output<typeof schema>,
) {
  const { id, schema_version: version, extract, routing, agent_notes, genome, lessons } = playbook;
  const pageClass = findPageClass(playbook, url);
  return {
    matchedHost,
    playbookId: id,
    schemaVersion: version,
    provenance,
    sourcePath,
    ...(extract?.contentSelectors && { contentSelectors: extract.contentSelectors.filter(Boolean) }),
    ...(extract?.domStripSelectors && { domStripSelectors: extract.domStripSelectors.filter(Boolean) }),
    ...(routing?.preferred_backend && { preferredBackend: routing.preferred_backend }),
    ...(routing?.url_rewrites && { urlRewrites: routing.url_rewrites }),
    ...(agent_notes && { agentNotes: agent_notes }),
    ...(genome && { genome }),
    ...(pageClass && { pageClass: pageClass.name, knowledgeSchema: pageClass.fields }),
    ...(args.includeLessons && provenance === "local" && { lessons: lessons?.slice(-MAX_LESSONS) ?? [] }),
    ...(version !== args.schemaVersion && {
      schemaVersionWarning: `schemaVersion: expected ${args.schemaVersion}, but the playbook has ${version}.`,
    }),
  };
}

/** The signature status is informational, so a corrupt key file does not fail the call. */
function loadLocalKey(context: ClientContext) {
  try {
    return getKeyring(context).findSigner();
  } catch (error) {
    if (error instanceof OccamError && error.code === "store_damaged") return undefined;
    throw error;
  }
}
