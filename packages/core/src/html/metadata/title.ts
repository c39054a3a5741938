import type { Block } from "../../block.js";
import { hasType } from "../json-ld.js";
import type { Page } from "../page.js";
import { collapseWhitespace, type Element, getAttribute, getChildElements, getParent, getText } from "../tree.js";
import { listMainHeadings } from "./byline.js";
import { type Candidate, CandidateSet, type OptionalFeature, selectValue } from "./ranking.js";
import { listSiteKeys, toMatchKey } from "./site-name.js";
import weights from "./weights.json" with { type: "json" };

const MAX_TITLE_LENGTH = 300;
const MAX_TITLE_PARTS = 6;
const MAX_HEADINGS = 8;
const CASELESS_LETTER = String.raw`[\u0590-\u1cff\u3040-\ud7ff]`;
const SEPARATOR = new RegExp(` [|–—·•»«›‹/:~<>-]+ | ?[|｜] ?|(?<=${CASELESS_LETTER}[！？]?)[-_](?=${CASELESS_LETTER})`);
const CAPTURED_SEPARATOR = new RegExp(`(${SEPARATOR.source})`);
/** These join a site's or section's name to a title. A dash or colon is as often part of the title. */
const STRONG_SEPARATOR = /[|｜«»›‹·•_]/;

const SECTION_NUMBER = /^\s*\d+\.[\d.]*\s/;

/** Splits a title at the separators that join a site or section name to it. */
export const splitTitle = (title: string) => title.slice(0, MAX_TITLE_LENGTH).split(SEPARATOR);

/** The content's headline if the document title confirms it, or else the best of the headings and the titles' parts. */
export function findPageTitle(page: Page, blocks: readonly Block[]): string {
  const collector = new TitleCollector(page, blocks);
  return (
    collector.findConfirmedHeadline() ??
    selectValue(collector.listCandidates(), isArticle(page, blocks) ? weights.articleTitle : weights.title) ??
    page.documentTitle.slice(0, MAX_TITLE_LENGTH)
  );
}

/** On other pages, a heading that the title does not confirm is usually a slogan. */
export function isArticle({ jsonLd, metaTags }: Page, blocks: readonly Block[]): boolean {
  if (metaTags.has("article:published_time") || jsonLd.some((entity) => hasType(entity, /Article|Posting/)))
    return true;
  let [proseLength, totalLength] = [0, 0];
  for (const { type, text } of blocks) {
    totalLength += text.length;
    if (type === "paragraph" && text.length > 160) proseLength += text.length;
  }
  return proseLength > totalLength * 0.55;
}

/** Whether `heading` is the site's name: it has a class that says so, or links to the home page. */
function isLogo(heading: Element): boolean {
  return [heading, getParent(heading), ...getChildElements(heading)].some(
    (element) =>
      element &&
      (/logo|(?:site|blog)[-_]?(?:title|name|brand)$|masthead/i.test(
        getAttribute(element, "class") ?? getAttribute(element, "id") ?? "",
      ) ||
        /^(?:https?:\/\/[^/]+\/?|\/)$/.test(getAttribute(element, "href") ?? "")),
  );
}

/** Collects the texts that may be the title. */
export class TitleCollector {
  private readonly candidates = new CandidateSet();
  private readonly siteKeys: string[];
  /** The parts of `<title>` without the site's name at even indexes, and the separators at odd ones. */
  private readonly titleTokens: string[];
  private readonly titleKey: string;
  private urlPath = "";
  private readonly mainHeadingKeys: string[] = [];

  constructor(
    private readonly page: Page,
    private readonly blocks: readonly Block[],
  ) {
    this.siteKeys = listSiteKeys(page);
    this.titleTokens = this.stripSiteName(page.documentTitle);
    this.titleKey = toMatchKey(this.titleTokens.join(""));
  }

  /** The content's first `<h1>`, if it is a substantial part of the document title. */
  findConfirmedHeadline(): string | undefined {
    const headline = this.blocks.find(({ level }) => level === 1)?.text;
    if (!headline || headline.length > MAX_TITLE_LENGTH) return undefined;
    const key = toMatchKey(headline);
    const isConfirmed = key !== "" && this.titleKey.includes(key) && key.length >= this.titleKey.length * 0.2;
    return isConfirmed && !this.isSiteHeading(key) ? collapseWhitespace(headline) : undefined;
  }

  /** A manual's name is often an `<h1>` on every page, and is the last part of every title. */
  private isSiteHeading(key: string): boolean {
    const { titleTokens, siteKeys, page } = this;
    const isLastPart = titleTokens.length > 1 && key === toMatchKey(titleTokens.at(-1) ?? "");
    return siteKeys.includes(key) || (isLastPart && key !== toMatchKey(page.metaTags.get("og:title") ?? ""));
  }

  listCandidates(): Candidate[] {
    const { metaTags, jsonLd, documentTitle, canonical, url } = this.page;
    this.urlPath = (canonical ?? url ?? "").replace(/^.*?\/\/[^/]*/, "").toLowerCase();
    this.addHeadings();
    this.addTitleParts(documentTitle);
    const socialTitle = collapseWhitespace(metaTags.get("og:title") ?? "");
    const socialTokens = this.stripSiteName(socialTitle);
    if (documentTitle)
      this.addText(socialTokens.join(""), ["socialTitle", socialTokens.length > 1 && "socialTitleWithSeparator"]);
    else this.addTitleParts(socialTitle);
    const headline =
      jsonLd.find((entity) => entity.headline)?.headline ?? jsonLd.find((entity) => hasType(entity, /^Product/))?.name;
    this.confirmText(headline, "jsonLd");
    if (socialTokens.length > 1) this.confirmText(socialTokens[0], "socialTitlePart");

    const candidates = this.candidates.toArray();
    const pageFeatures = this.describePage();
    for (const { features } of candidates) {
      const isHeading = features.includes("h1") || features.includes("subheading");
      if (features.includes("h1") && !features.includes("titlePart")) features.push(...pageFeatures);
      if (features.includes("socialTitle") && !features.includes("titlePart")) features.push("socialTitleDiffers");
      if (isHeading && features.includes("titlePart")) features.push("headingInTitle");
      if (isHeading && features.includes("socialTitle")) features.push("headingInSocialTitle");
    }
    return candidates;
  }

  /** The kind of page, which says how likely an `<h1>` that the title does not confirm is to be a slogan. */
  private describePage(): string[] {
    const { metaTags, jsonLd } = this.page;
    return [
      metaTags.get("og:type") === "article" && "h1OfArticleType",
      /\/(?:blogs?|news|articles?|posts?|guides?|insights?|resources?|learn|20\d\d|comments|threads?|questions|t)\/./.test(
        this.urlPath,
      ) && "h1OfArticleUrl",
      /(?:-[^/-]+){4}/.test(this.urlPath) && "h1OfLongSlug",
      this.urlPath.length < 8 && "h1OfHomePage",
      jsonLd.some((entity) => hasType(entity, /^Product/)) && "h1OfProduct",
      this.blocks.filter(({ type, text }) => type === "paragraph" && text.length > 200).length >= 6 && "h1OfProse",
    ].filter((feature) => feature !== false);
  }

  private addHeadings(): void {
    const { blocks } = this;
    const mainCount = blocks.reduce((count, { level }) => count + Number(level === 1), 0);
    const hasOwnTitle = this.titleKey !== "" && !this.siteKeys.includes(this.titleKey);
    let headingCount = 0;
    let hasMainHeading = false;
    for (let index = 0; index < blocks.length && headingCount < MAX_HEADINGS; index++) {
      const { level = 9, text } = blocks[index] as Block;
      if (level > 3) continue;
      const key = toMatchKey(text);
      if (this.isSiteHeading(key)) continue;
      const isFirst = headingCount++ === 0;
      // A subheading counts only if the title confirms it, or if the title names no page.
      if (level > 1 && !this.titleKey.includes(key) && (hasOwnTitle || index > 2)) continue;
      this.addHeading(text, [
        level === 1 ? "h1" : "subheading",
        "inContent",
        index === 0 ? "firstBlock" : index >= 5 && "lateBlock",
        isFirst && "firstHeading",
        level === 1 && (hasMainHeading ? "laterH1" : mainCount > 1 ? "firstOfSeveralH1" : "onlyH1"),
        level > 1 && mainCount > 0 && "belowH1",
      ]);
      hasMainHeading ||= level === 1;
    }
    const mainHeadings = listMainHeadings(this.page);
    for (const heading of mainHeadings) {
      const text = getText(heading);
      if (isLogo(heading) || this.isSiteHeading(toMatchKey(text))) this.addText(text, ["logo"]);
      else if (!this.mainHeadingKeys.includes(toMatchKey(text)) && !hasMainHeading)
        this.addHeading(text, ["h1", "outsideContent"]);
      // A kicker or a subtitle has its own element in the heading.
      const parts = getChildElements(heading).map(getText);
      for (const part of parts.slice(0, 3)) {
        if (!SECTION_NUMBER.test(text) && part.length * 2 > text.length && part.trim().length + 5 < text.trim().length)
          this.addHeading(part, ["partOfH1"]);
      }
    }
  }

  private addHeading(text: string, features: OptionalFeature[]): void {
    if (text.length > 2 * MAX_TITLE_LENGTH) return;
    const key = toMatchKey(text);
    if (SECTION_NUMBER.test(text) && !this.titleKey.includes(key)) return;
    if (key && features[0] === "h1") this.mainHeadingKeys.push(key);
    const words = text.toLowerCase().match(/\S{4,}/g) ?? [];
    const title = this.page.documentTitle.toLowerCase();
    const overlap = words.filter((word) => title.includes(word.slice(0, 5))).length / (words.length || 1);
    this.addText(text, [
      ...features,
      overlap >= 0.6 ? "mostWordsInTitle" : overlap < 0.2 && "noWordsInTitle",
      key !== this.titleKey &&
        this.titleKey.includes(key) &&
        (key.length * 2 > this.titleKey.length ? "mostOfTitle" : "withinTitle"),
      key !== this.titleKey && key.startsWith(this.titleKey) && "extendsTitle",
      key !== this.titleKey && key.endsWith(this.titleKey) && "prefixesTitle",
      /[.!]\s*$/.test(text) && "sentence",
      words.length >= 4 && "longHeading",
      words.length > 0 &&
        words.filter((word) => this.urlPath.includes(word.slice(0, 5))).length >= words.length * 0.6 &&
        "mostWordsInUrl",
    ]);
  }

  /** Adds each sequence of consecutive parts of `title`. */
  private addTitleParts(title: string): void {
    const tokens = this.stripSiteName(title).slice(0, 2 * MAX_TITLE_PARTS - 1);
    const hadSiteName = tokens.join("").length < title.length;
    const longestLength = Math.max(...tokens.map(({ length }) => length));
    // After a dash, a lower-case word continues the phrase.
    const isContinuation = (index: number) =>
      /^ [–—-] $/.test(tokens[index - 1] ?? "") && /^[a-z]+(?: |$)/.test(tokens[index] ?? "");
    for (let start = 0; start < tokens.length; start += 2) {
      for (let end = start + 1; end <= tokens.length; end += 2) {
        if (isContinuation(start) || isContinuation(end + 1)) continue;
        const range = tokens.slice(start, end);
        const separators = range.filter((_, index) => index % 2 === 1).join("");
        const isLast = end === tokens.length;
        const lastPart = range.at(-1) ?? "";
        const isShortSuffix = lastPart.split(" ").length <= 4 && !/\d/.test(lastPart);
        const key = toMatchKey(range.join(""));
        this.addText(range.join(""), [
          separators !== "" &&
            this.mainHeadingKeys.some((heading) => heading !== key && key.includes(heading)) &&
            "containsH1",
          "titlePart",
          start === 0 && "titleStart",
          isLast && (hadSiteName ? "beforeSiteName" : "titleEnd"),
          isLast && start === 0 && "wholeTitle",
          range.some(({ length }) => length === longestLength) && "longestPart",
          STRONG_SEPARATOR.test(separators) ? "hasBar" : separators !== "" && "hasDash",
          separators !== "" && isShortSuffix && "shortSuffix",
          separators !== "" && this.isLikeSiteName(lastPart) && "siteLikeSuffix",
          STRONG_SEPARATOR.test(tokens[end] ?? "") && "beforeBar",
        ]);
      }
    }
  }

  private addText(source: string, features: OptionalFeature[]): void {
    const text = collapseWhitespace(source);
    const key = toMatchKey(text);
    if (!key || text.length > MAX_TITLE_LENGTH) return;
    this.candidates.add(key, text, [
      ...features,
      this.siteKeys.includes(key) ? "siteName" : key.length < 30 && this.isLikeSiteName(text) && "siteLike",
      key.length < 10 ? "veryShort" : key.length < 20 ? "short" : key.length > 90 && "long",
    ]);
  }

  /** A text that no visitor sees only supports a candidate. */
  private confirmText(text: unknown, feature: string): void {
    const key = typeof text === "string" ? toMatchKey(text.replace(/&#?\w+;/g, "")) : "";
    if (this.candidates.has(key)) this.candidates.add(key, "", [feature]);
  }

  private isLikeSiteName(text: string): boolean {
    const key = toMatchKey(text);
    return (
      key.length > 2 &&
      this.siteKeys.some((siteKey) => siteKey.includes(key) || (siteKey.length > 3 && key.includes(siteKey)))
    );
  }

  private stripSiteName(title: string): string[] {
    const tokens = title.slice(0, MAX_TITLE_LENGTH).split(CAPTURED_SEPARATOR);
    const isSiteName = (part = "") => tokens.length > 1 && this.siteKeys.includes(toMatchKey(part));
    while (isSiteName(tokens.at(-1))) tokens.length -= 2;
    if (isSiteName(tokens[0])) tokens.splice(0, 2);
    return tokens;
  }
}
