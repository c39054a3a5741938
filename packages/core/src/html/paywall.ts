import { isObject, toArray } from "./json-ld.js";
import type { Page } from "./page.js";
import { PAYWALL } from "./phrases.js";
import { computeTextRegions, MAX_SCANNED_PROSE, sumProse, type TextLine } from "./text-regions.js";

/** A subscription prompt is short; a paragraph that mentions subscriptions is longer. */
const MAX_PROMPT_LENGTH = 300;
/** A line of this size is article text, not a byline, a price or a subscription benefit. */
const MIN_PARAGRAPH_SIZE = 120;

const isPaywallPrompt = ({ text }: TextLine) =>
  text.length < MAX_PROMPT_LENGTH && PAYWALL.test(text) && !/["“„«].*["”“»]/.test(text);
const filterParagraphs = (lines: readonly TextLine[]) => lines.filter(({ prose }) => prose >= MIN_PARAGRAPH_SIZE);

/** Whether the metadata for search engines declares a paywall. Many such pages still send their full text. */
function hasPaywallMetadata({ jsonLd, metaTags }: Page): boolean {
  const parts = jsonLd.flatMap((item) => [item, ...toArray(item.hasPart).filter(isObject)]);
  return (
    parts.some(({ isAccessibleForFree: free }) => free === false || free === "false" || free === "False") ||
    metaTags.get("article:content_tier") === "locked"
  );
}

export const isPaywalled = (page: Page) => hasPaywallMetadata(page) || page.textRegions.main.some(isPaywallPrompt);

/** The size of the prose before a paywall, or `undefined` if no paywall withholds text. */
export function measureProseBeforePaywall(page: Page, truncated = false): number | undefined {
  const declared = hasPaywallMetadata(page);
  const { main, boilerplate, overlays, prose } =
    declared && page.textRegions.prose >= MAX_SCANNED_PROSE
      ? computeTextRegions(page.body, 4 * page.html.length)
      : page.textRegions;
  const promptIndex = main.findIndex(isPaywallPrompt);
  if (promptIndex >= 0) {
    const before = sumProse(filterParagraphs(main.slice(0, promptIndex)));
    // If the article continues below the prompt, the prompt is only a banner.
    return sumProse(filterParagraphs(main.slice(promptIndex + 1))) < Math.max(before / 2, 400) ? before : undefined;
  }
  // A truncated or partly scanned body ends early even if the page is complete.
  if (truncated || prose >= MAX_SCANNED_PROSE / 2) return undefined;
  const text = filterParagraphs(main);
  const declaredWordCount = Math.max(
    0,
    ...page.jsonLd.slice(0, 100).map(({ wordCount }) => (typeof wordCount === "number" ? wordCount : 0)),
  );
  const endsEarly = /(?:…|\.\.\.)\]?$/.test(text.at(-1)?.text ?? "") || prose < declaredWordCount * 2;
  // Requires two of three signals: metadata, an early end, and a prompt outside the main region.
  if (!declared && !endsEarly) return undefined;
  return (declared && endsEarly) || boilerplate.some(isPaywallPrompt) || overlays.some(isPaywallPrompt)
    ? sumProse(text)
    : undefined;
}
