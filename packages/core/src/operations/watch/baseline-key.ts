import { scrypt } from "node:crypto";
import { promisify } from "node:util";
import { computeShortHash } from "../../hash.js";
import type { Target } from "../../pipeline/target.js";
import { toSortedJson } from "../../receipt/canonical-json.js";
import type { WatchKey } from "../../storage/watch-store.js";
import type { WatchArgs } from "./schema.js";

/** Option values that are equivalent to omitting the option. */
const DEFAULTS = new Set<unknown>(["auto", "link", "http", "http_then_browser"]);

/** Two calls have the same key only if they would extract the same text from the same page. */
export async function computeBaselineKey({ url }: Target, args: WatchArgs): Promise<WatchKey> {
  const {
    url: inputUrl,
    includeDiff,
    includeHistory,
    reset,
    session,
    focusQuery,
    section,
    sessionProfile,
    ...rest
  } = args;
  const nonDefaultOptions = Object.entries(rest).filter(
    ([, value]) => value && !DEFAULTS.has(value) && String(value) !== "",
  );
  const view = toSortedJson(
    JSON.stringify({
      ...Object.fromEntries(nonDefaultOptions),
      focusQuery: focusQuery?.trim(),
      section: section?.trim(),
      sessionProfile,
      session,
      user: URL.parse(inputUrl)?.username || undefined,
    }),
  );
  if (view === "{}") return { url: url.href };
  return { url: url.href, view: session ? await hashWithScrypt(view, url.href) : computeShortHash(view) };
}

/** Session headers may contain a password, which could be brute-forced from a fast hash in the store. */
async function hashWithScrypt(text: string, salt: string): Promise<string> {
  return (await promisify<string, string, number, Buffer>(scrypt)(text, salt, 8)).toString("hex");
}
