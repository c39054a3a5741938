import type { Source } from "../document.js";
import type { Page } from "../html/page.js";
import { foldText } from "./wall-model/concepts.js";
import type { Features } from "./wall-model/feature-values.js";

/** Response metadata that classification uses. In a `truncated` body, missing content is not evidence. */
export type ResponseInfo = Pick<Source, "requestedUrl" | "truncated" | "status" | "cacheControl">;

const WALL_URL = /block|denied|captcha|challenge|consent|suspended|parked|parking|defaultwebpage/i;
const MIN_SLUG_WORDS = 3;

/**
 * What the URL and the headers add to the log-odds of a wall. The values are set by judgement, since saved pages have no
 * responses to train on. None is negative, and together they only decide a page that the HTML leaves in doubt.
 */
export function listResponseEvidence(page: Page, { requestedUrl, status = 200, cacheControl }: ResponseInfo): Features {
  const final = URL.parse(page.url ?? "");
  const requested = URL.parse(requestedUrl ?? "") ?? final;
  const evidence: Features = {};
  if (status >= 400) evidence.errorStatus = 1;
  if (cacheControl?.toLowerCase().includes("no-store")) evidence.noStoreHeader = 0.3;
  if (!final || !requested) return evidence;
  if (!isSameSite(requested.hostname, final.hostname)) evidence.redirectToOtherHost = 0.7;
  if (WALL_URL.test(final.hostname + final.pathname) && !WALL_URL.test(requested.href))
    evidence.redirectToWallUrl = 1.5;
  if (isUnrelatedToPath(page, requested.pathname)) evidence.unrelatedToUrl = 0.5;
  return evidence;
}

const isSameSite = (a: string, b: string) => `.${a}`.endsWith(`.${b}`) || `.${b}`.endsWith(`.${a}`);

/** Whether the last path segment names a subject, and the page has none of its words. */
function isUnrelatedToPath({ documentTitle, textRegions }: Page, path: string): boolean {
  const slug = path.split("/").findLast(Boolean) ?? "";
  const words = slug.toLowerCase().match(/[a-z]{4,}/g) ?? [];
  if (words.length < MIN_SLUG_WORDS) return false;
  const text = foldText([documentTitle, ...textRegions.main.slice(0, 50).map((line) => line.text)].join(" "));
  return !words.some((word) => text.includes(word));
}
