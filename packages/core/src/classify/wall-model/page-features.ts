import type { Page } from "../../html/page.js";
import { sumProse } from "../../html/text-regions.js";
import { getAttribute } from "../../html/tree.js";
import { type ConceptMask, combineConcepts, findTerms, getConceptMask } from "./concepts.js";
import { type Features, scaleCount, toFlag } from "./feature-values.js";
import type { MatchedText, PageText } from "./page-text.js";
import { isFragment, type PageStructure } from "./structure.js";

const ARTICLE = getConceptMask("article");
const NARRATIVE = getConceptMask("narrative");
const DIRECT_ADDRESS = getConceptMask("request", "apology", "loginDemand", "humanCheck");
const THIRD_PERSON = getConceptMask("thirdPerson");
const REQUEST = getConceptMask("request");
const TECHNICAL = getConceptMask("technical");
const WALL_MESSAGE = getConceptMask("blocked", "bot", "humanCheck", "serverDefault", "notFound");
const QUOTATION = /["“„«]([^"“”«»]{8,150})["“”»]/g;
const DATE = /\b20\d\d-\d\d-\d\d\b|\b\d\d?\.? [^\s\d]{3,10} 20\d\d\b|\b[a-z]{3,9} \d\d?, 20\d\d\b/i;

/** Whether a sentence quotes the message of a wall, rather than being one. */
const hasQuotedWallMessage = ({ text, concepts }: MatchedText) =>
  concepts & WALL_MESSAGE &&
  text
    .matchAll(QUOTATION)
    .some(([, quoted = ""]) => text.length > quoted.length + 20 && combineConcepts(findTerms(quoted)) & WALL_MESSAGE);

/** The features that every kind of wall shares: how much the page has, and the marks of an article. */
export function computePageFeatures(page: Page, { headlines, lines }: PageText, structure: PageStructure): Features {
  const { textRegions, metaTags } = page;
  const isStandalone = structure.isStandalone && textRegions.prose > 0;
  const hasSentence = (mask: ConceptMask) => lines.some(({ concepts, line }) => concepts & mask && line.prose > 30);
  return {
    bias: 1,
    noNavigation: toFlag(isStandalone),
    // Length says less without navigation: a notice may repeat itself in several languages.
    [isStandalone ? "proseWithoutNavigation" : "prose"]: scaleCount(textRegions.prose, 1000, 100),
    proseOutsideMain: scaleCount(sumProse(textRegions.boilerplate), 1000, 300),
    linkText: scaleCount(textRegions.links, 1000, 150),
    internalLinks: scaleCount(structure.internalLinks, 30, 2),
    anchors: scaleCount(page.anchors.length, 40, 6),
    articleMarkup: scaleCount(Math.min(structure.semanticElements, 6), 3),
    articleDescription: toFlag(metaTags.has("description") || metaTags.has("og:title") || page.canonical),
    headings: scaleCount(structure.headings, 5, 3),
    images: scaleCount(textRegions.mediaCount, 10, 4),
    otherFields: scaleCount(Math.min(structure.otherFields, 6), 4, 2),
    textArea: toFlag(structure.textAreas),
    codeBlock: toFlag(structure.codeBlocks),
    inlineCode: toFlag(structure.codeElements),
    articleSequence: toFlag(page.linkTags.some((link) => /^(?:next|prev|up)$/.test(getAttribute(link, "rel") ?? ""))),
    articleElement: toFlag(structure.articles),
    articleMetadata: toFlag(
      /article|product/.test(metaTags.get("og:type") ?? "") ||
        page.jsonLd.some((item) => /Article|Posting|Product|Recipe|Event/.test(String(item["@type"]))),
    ),
    date: toFlag(structure.dates || lines.some(({ text }) => text.length < 80 && DATE.test(text))),
    // "Access policy" and "Please contact us" are also the words of a notice.
    articleHeadline: toFlag(headlines.some(({ concepts }) => concepts & ARTICLE && !(concepts & DIRECT_ADDRESS))),
    articleThirdPerson: toFlag(hasSentence(THIRD_PERSON) && !hasSentence(REQUEST)),
    articleTechnical: toFlag(hasSentence(TECHNICAL)),
    articleQuotation: toFlag(lines.some(hasQuotedWallMessage)),
    articleNarrative: toFlag(lines.some(({ concepts }) => concepts & NARRATIVE)),
    // A long heading that is also the title names a subject, unless it addresses the reader.
    articleTitle: toFlag(
      lines.some(
        ({ text, line, concepts }) =>
          line.level === 1 && line.prose > 25 && !(concepts & DIRECT_ADDRESS) && page.documentTitle.includes(text),
      ),
    ),
    [textRegions.fieldCount > 0 ? "fragmentWithFields" : "fragment"]: toFlag(isFragment(page)),
    noIndex: toFlag(metaTags.get("robots")?.toLowerCase().includes("noindex")),
    noCache: toFlag(metaTags.has("pragma") || metaTags.has("cache-control") || metaTags.has("refresh")),
    noText: toFlag(lines.length === 0),
    frame: toFlag(structure.frames && textRegions.prose < 100),
  };
}
