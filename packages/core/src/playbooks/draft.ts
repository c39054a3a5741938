import { getHostname } from "../url.js";
import type { MainCandidate } from "./candidates.js";
import { isBuiltIn, type ResolvedEntry } from "./library.js";
import { toHostKey } from "./match.js";
import type { Playbook } from "./playbook.js";

const MAX_SELECTORS = 3;
const MIN_SCORE = 0.45;
/** A fallback selector that scores much lower, or always matches, would hide that the playbook is stale. */
const MAX_SCORE_DROP = 0.05;

/**
 * Returns a playbook with new selectors. It copies the other fields of the user's playbook, which it replaces when
 * saved. Fields of a built-in playbook are not copied, because `mergePlaybooks` still supplies them.
 */
export function createDraftPlaybook(
  url: URL,
  candidates: { mainCandidates: MainCandidate[]; stripSelectors: string[] },
  backend: "http" | "browser",
  current: ResolvedEntry | undefined,
): Playbook | undefined {
  const minScore = Math.max(MIN_SCORE, (candidates.mainCandidates[0]?.score ?? 0) - MAX_SCORE_DROP);
  const best = candidates.mainCandidates
    .filter(({ selector, score }, i) => score >= minScore && (i === 0 || !/^body\b/.test(selector)))
    .slice(0, MAX_SELECTORS);
  if (best.length === 0) return undefined;
  const userPlaybook = current && !isBuiltIn(current) ? current : undefined;
  const host = toHostKey(url.hostname) ?? getHostname(url);
  const name = host.includes(":") ? url.hostname : host;
  const emptyPlaybook = { schema_version: "1.0", id: host.replace(/^:+/, "ip-").replaceAll(":", "-"), hosts: [name] };
  const {
    provenance: _,
    lessons: __,
    ...base
  }: Playbook = userPlaybook ? JSON.parse(userPlaybook.text) : emptyPlaybook;
  const stripSelectors = new Set([...(base.extract?.domStripSelectors ?? []), ...candidates.stripSelectors]);
  return {
    ...base,
    meta: { title: name, ...base.meta },
    routing: { ...base.routing, preferred_backend: backend === "browser" ? "browser" : "http_then_browser" },
    extract: {
      ...base.extract,
      contentSelectors: best.map(({ selector }) => selector),
      domStripSelectors: stripSelectors.size > 0 ? [...stripSelectors] : undefined,
    },
  };
}
