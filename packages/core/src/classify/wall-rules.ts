import type { Page } from "../html/page.js";
import * as phrases from "../html/phrases.js";
import { sumProse, type TextLine, type TextRegions } from "../html/text-regions.js";
import { findElement, getAttribute } from "../html/tree.js";
import type { ChallengeVendor } from "./challenge-vendors.js";
import { combineConcepts, findTerms, getConceptMask } from "./wall-model/concepts.js";
import { isExampleField, isFragment } from "./wall-model/structure.js";
import type { WallReason } from "./wall-reasons.js";

/** The features that wall rules test, computed only for a page with little text. */
export interface WallFeatures extends TextRegions {
  page: Page;
  /** The parts of the title, the first heading and the first line. */
  headlines: string[];
  /** The first line of prose that is not a heading. */
  firstParagraph: string;
  /** The page has almost no menu or footer links, which is typical of an interstitial. */
  lacksNavigation: boolean;
  interstitial: ChallengeVendor | undefined;
  findWidget(): ChallengeVendor | undefined;
  redirectedToLogin: boolean;
}

export interface WallRule {
  id: WallReason;
  /** The rule tests for missing content, so it does not apply to a truncated body. */
  needsWholePage?: true;
  matches(features: WallFeatures): boolean;
}

const matchesHeadline = (features: WallFeatures, pattern: RegExp) =>
  features.headlines.some((headline) => pattern.test(headline));
/** Documentation that shows a login form also has its code, an example container, or the vocabulary of code. */
const isDocumentation = ({ page, main }: WallFeatures) =>
  main.some(({ text, prose }) => prose > 0 && combineConcepts(findTerms(text)) & getConceptMask("technical")) ||
  findElement(
    page.body,
    (element) => element.tagName === "pre" || element.tagName === "code" || isExampleField(element),
  ) !== undefined;
const getContentLines = ({ main }: WallFeatures) => main.filter((line) => !phrases.isNotice(line));
const sumLineSizes = (lines: readonly TextLine[]) => lines.reduce((sum, line) => sum + line.prose + line.links, 0);

/** Whether the main region has at most a heading, between a menu and a footer that have no identifying tag or class. */
function isOnlyBoilerplate({ main, mediaCount, links, emptyContainerIndex = main.length }: WallFeatures): boolean {
  if (mediaCount > 0 || links > 300) return false;
  const heading = main.findIndex(({ level }) => level > 0);
  return main.every((line, i) => {
    if (line.level > 0 || phrases.isNotice(line) || phrases.isSmallPrint(line)) return true;
    // Links below the heading are the content of an index page.
    return line.links > 0 && line.prose < 5 && (heading < 0 || i < heading || i >= emptyContainerIndex);
  });
}

/** Whether the page has no text, and no video or image that it describes. A notice is often a single image. */
function isTextless({ page, main, mediaCount }: WallFeatures): boolean {
  if (main.length > 0) return false;
  if (mediaCount === 0) return true;
  return (
    mediaCount <= 3 &&
    !isFragment(page) &&
    !findElement(
      page.body,
      (element) => element.tagName === "video" || /\S+\s+\S+\s+\S/.test(getAttribute(element, "alt") ?? ""),
    )
  );
}

/** Certain signatures, which take precedence over the model. Sizes are in characters: 150 is a long sentence. */
export const SIGNATURE_RULES: readonly WallRule[] = [
  { id: "vendor_challenge", matches: ({ interstitial }) => interstitial !== undefined },
  {
    id: "rate_limit",
    matches: (features) =>
      features.lacksNavigation && features.prose < 400 && matchesHeadline(features, phrases.RATE_LIMIT),
  },
  {
    id: "redirected_to_login",
    matches: (features) =>
      features.redirectedToLogin &&
      (features.hasPasswordField || features.prose < 300 || matchesHeadline(features, phrases.LOGIN_TITLE)),
  },
];

/** For a page that the model accepts: an exact headline, or no content. The first match wins. */
export const FALLBACK_RULES: readonly WallRule[] = [
  {
    id: "login_form",
    matches: (features) =>
      features.hasPasswordField &&
      features.prose < 1000 &&
      matchesHeadline(features, phrases.LOGIN_TITLE) &&
      !isDocumentation(features),
  },
  {
    // Single sign-on pages have no password field: only an email field or buttons.
    id: "login_prompt",
    matches: (features) =>
      features.prose < 120 &&
      features.links < 400 &&
      features.fieldCount + features.links > 0 &&
      matchesHeadline(features, phrases.LOGIN_TITLE) &&
      !isDocumentation(features),
  },
  {
    id: "captcha_widget",
    needsWholePage: true,
    matches: (features) =>
      !features.hasEmptyMount &&
      ((features.lacksNavigation && features.fieldCount < 2 && sumLineSizes(getContentLines(features)) < 60) ||
        (features.fieldCount === 0 && isOnlyBoilerplate(features))) &&
      features.findWidget() !== undefined,
  },
  {
    id: "soft_404",
    matches: (features) =>
      sumProse(features.main.filter(({ prose }) => prose > 60)) < 350 &&
      (matchesHeadline(features, phrases.NOT_FOUND_TITLE) ||
        (features.prose < 300 && phrases.NOT_FOUND_TEXT.test(features.firstParagraph))),
  },
  {
    id: "error_page",
    matches: (features) =>
      features.prose < 350 &&
      features.links < 400 &&
      (matchesHeadline(features, phrases.ERROR_TITLE) || matchesHeadline(features, phrases.ERROR_TEXT)),
  },
  {
    id: "entry_gate",
    matches: (features) =>
      features.prose < 400 && features.links < 400 && matchesHeadline(features, phrases.GATE_TITLE),
  },
  {
    id: "script_shell",
    needsWholePage: true,
    matches(features) {
      const lines = getContentLines(features);
      const hasNotices = lines.length < features.main.length;
      // A shell saved without its scripts is recognized by containing only notices.
      if (features.page.scripts.length === 0) return hasNotices && lines.length === 0;
      if ((hasNotices || features.emptyContainerIndex !== undefined) && isOnlyBoilerplate(features)) return true;
      const size = sumLineSizes(lines.filter(({ level }) => !level));
      const isMarkupHeavy = features.page.html.length > 20_000 && features.mediaCount === 0;
      if (features.hasEmptyMount || hasNotices)
        return sumProse(lines) < 80 && size < (features.hasEmptyMount ? 200 : 30);
      return size === 0 ? features.mediaCount === 0 : isMarkupHeavy && size < 40;
    },
  },
  {
    id: "empty_page",
    needsWholePage: true,
    matches: (features) =>
      isTextless(features) &&
      (features.boilerplate.length + features.overlays.length > 0 ||
        !isFragment(features.page) ||
        !findElement(features.page.body, ({ tagName }) => tagName === "img")),
  },
];
