import { OccamError } from "../failure.js";
import { assertUrlAllowed } from "../net/ssrf-guard.js";
import { rewriteUrl } from "../playbooks/rewrite.js";
import type { ValidPlaybook } from "../playbooks/schema.js";
import { toRequestUrl } from "../url.js";
import { selectCredentials } from "./fetch.js";
import type { RequestContext } from "./run-request.js";

/**
 * Loads the URL that the playbook substitutes for the target, as if redirected. Returns undefined if no rewrite matches
 * or the load fails, since the page's credentials may not be valid for the rewritten URL.
 */
export async function loadRewrittenUrl<T>(
  request: RequestContext,
  playbook: ValidPlaybook,
  load: (request: RequestContext) => Promise<T>,
): Promise<T | undefined> {
  const { context, target, trace, signal } = request;
  const url = rewriteUrl(playbook.routing?.url_rewrites ?? [], target.url);
  if (!url) return undefined;
  // A rewrite must not bypass a policy that blocks the requested URL.
  await assertUrlAllowed(toRequestUrl(target.url), context.settings);
  try {
    return await load({ ...request, target: { ...target, url, credentials: selectCredentials(target, url) } });
  } catch (error) {
    signal?.throwIfAborted();
    if (!(error instanceof OccamError) || error.details.statusCode === 304) throw error;
    const outcome = `${url.host}, which failed with ${error.code}, so the original URL was fetched`;
    trace.warnings.push(`playbook_rewrite_failed: playbook ${playbook.id} rewrites the URL to ${outcome}.`);
    trace.hops.length = trace.recovery.length = 0;
    trace.browserTried = false;
    return undefined;
  }
}
