import type { Page } from "../../html/page.js";
import { getAttribute, getText } from "../../html/tree.js";
import { type Features, toFlag } from "./feature-values.js";
import type { PageText } from "./page-text.js";
import type { PageStructure } from "./structure.js";

const MAX_MARKUP_LENGTH = 30_000;
const MAX_TEXT_LENGTH = 3000;
/** In characters: a few words. */
const MAX_CAPTION_SIZE = 60;

const MARKUP_PATTERNS = Object.entries({
  centered: /<center|align\s*[=:]\s*["']?center/i,
  presentationalMarkup: /<(?:font|marquee|big)\b|\b(?:bgcolor|topmargin|cellpadding|valign)\s*=/i,
  legacyDoctype: /<!doctype html public/i,
  contentTypeTag: /http-equiv\s*=\s*["']?content-type/i,
  styled: /<style|stylesheet|\sstyle\s*=/i,
  redText: /color\s*[=:]\s*["']?(?:red|#[c-f][\da-f]0000|#[c-f]00\b)/i,
  lineBreaks: /<br/i,
});
const TEXT_PATTERNS = Object.entries({
  ipAddress: /\b\d{1,3}(?:\.\d{1,3}){3}\b/,
  referenceId: /\b(?=[a-f]{0,9}\d)[\da-f]{12,}\b|\b0x[\da-f]{2}/i,
  urlAsText: /https?:\/\/|\bwww\./,
  legalCitation: /§|№|\bart\. ?\d|\b\d{1,4}\/(?:19|20)\d\d\b|\d-ФЗ/i,
  // Text that was decoded with the wrong encoding has replacement characters, or runs of Latin-1 letters and signs.
  mojibake: /\ufffd{2}|[\xa1-\xff]{5}/,
});
const GOVERNMENT_URL = /^https?:\/\/[^/]*\.(?:gov|gouv|gob|go|gv|govt)(?:\.[a-z]{2})?(?:\/|$)/;
const IP_URL = /^https?:\/\/\d+\.\d+\.\d+\.\d+/;
const SCRIPT_NAVIGATION = /location(?:\.href)?\s*=[^=]|location\.(?:replace|reload|assign)\(|\.submit\(\)/;
const HOST_HEADLINE = /^(?:[\w-]+\.)+(?!html?$|md$|txt$|js$)[a-z]{2,}$/i;
const LATIN_SENTENCE = /(?:[a-z]{2,15} ){4}/;
const NON_LATIN_WORD = /[\u0370-\u1dff\u3040-\ud7af]{4}/;

/**
 * Evidence, in any language, that a page without navigation was designed as a notice. A short page that someone wrote
 * for its own sake seldom has both a design and no link into its site.
 */
export function computeNoticeFeatures(page: Page, { headlines, lines }: PageText, structure: PageStructure): Features {
  const { textRegions, elementIndex, anchors } = page;
  const markup = page.html.slice(0, MAX_MARKUP_LENGTH);
  const text = lines
    .map((line) => line.text)
    .join(" ")
    .slice(0, MAX_TEXT_LENGTH);
  const targets = [...anchors, ...elementIndex.tags.iframe].map(
    (element) => getAttribute(element, "href") ?? getAttribute(element, "src") ?? "",
  );
  const hasHeading = lines.some(({ line }) => line.level > 0);
  const features: Features = {
    ...Object.fromEntries(MARKUP_PATTERNS.map(([name, pattern]) => [name, toFlag(pattern.test(markup))])),
    ...Object.fromEntries(TEXT_PATTERNS.map(([name, pattern]) => [name, toFlag(pattern.test(text))])),
    imageWithFewWords: toFlag(structure.undescribedImages && textRegions.prose < MAX_CAPTION_SIZE && !hasHeading),
    onlyExternalLinks: toFlag(structure.internalLinks === 0 && targets.some((href) => href.startsWith("http"))),
    officialLink: toFlag(targets.some((href) => GOVERNMENT_URL.test(href) || IP_URL.test(href))),
    twoScripts: toFlag(LATIN_SENTENCE.test(text) && NON_LATIN_WORD.test(text)),
    hostHeadline: toFlag(headlines.some((headline) => HOST_HEADLINE.test(headline.text))),
    redirect: toFlag(
      /url\s*=/i.test(page.metaTags.get("refresh") ?? "") ||
        page.scripts.some((script) => SCRIPT_NAVIGATION.test(getText(script).slice(0, MAX_TEXT_LENGTH))),
    ),
  };
  const hasLayout = features.centered || features.presentationalMarkup;
  const isDesigned = hasLayout || features.styled || (features.contentTypeTag && structure.images);
  return {
    ...features,
    redirectWithFewWords: toFlag(features.redirect && textRegions.prose < MAX_CAPTION_SIZE && !hasHeading),
    plainMarkup: toFlag(!isDesigned),
    designWithImageFirst: toFlag(isDesigned && structure.hasImageBeforeText),
    designWithUndescribedImage: toFlag(isDesigned && structure.undescribedImages),
    layoutWithoutHeading: toFlag(hasLayout && !lines.some(({ line }) => line.level === 1)),
  };
}
