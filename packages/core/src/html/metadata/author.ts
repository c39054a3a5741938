import { getEntityNames, hasType, isObject, type JsonObject, toArray } from "../json-ld.js";
import type { Page } from "../page.js";
import { getAttribute } from "../tree.js";
import { type Byline, describePosition, NARROW_WINDOW, type TextRun, WIDE_WINDOW } from "./byline.js";
import { hasFirstName } from "./first-names.js";
import { Hint, hasAuthorHint } from "./hints.js";
import { cleanName, findAuthorLabel, isPersonName, readLeadingName } from "./names.js";
import { CandidateSet, type OptionalFeature, searchValue } from "./ranking.js";
import { listSiteKeys, toMatchKey } from "./site-name.js";
import weights from "./weights.json" with { type: "json" };

const MAX_AUTHORS = 10;
const AUTHOR_TAGS = "author article:author dc.creator dcterms.creator parsely-author sailthru.author byl".split(" ");
const OTHER_CREDIT =
  /(?:\bcc|click|review|research|edit|check|photo|foto|bild|image|illustrat|sponsor|power|updat|sort|filter|sold|design|trusted|present|translat|approv)\S*\s*$/i;
const FIELD_SEPARATOR = / ?[|·•–—] ?| [-/@] /;
const LIST_SEPARATOR = /(,? (?:and|und|et|y|&) |[,;] ?)/;
const LIST_CONNECTOR = /^(?:[,;&]|,? ?(?:and|und|et|y))$/;
const JOB_TITLE =
  /writer|editor|reporter|correspondent|contributor|director|manager|founder|ceo|specialist|expert|analyst|engineer|head of|redakt|journalist|marketing|\b(?:ph\.?d|m\.?d)\b/i;
const COMMON_NOUN =
  /(?:ing|tions?|ments?|ung(?:en)?|ity|ness|ogy|ics|ies|ials?|ces|ts|ed|ive|ware)\b|\b(?:the|our|your|this|of|home|blog|news|guides?|articles?|contents?|posts?|table|free|get|best|new|top|data|health|business|search|print|save|sign|log|join|start|listen|copy|learn|how|what|why|key|register|cart|account|now|call|subscribe|reviews|members?(?:hips)?)\b/i;
const GROUP_NAME = /team|staff|redaktion|editors|editorial/i;
const USER_NAME = /^[\w.-]{3,30}$/;
const SHORT_PHRASE = /^\S+(?: \S+){0,2}(?<!:)$/;
const AUTHOR_HINTS = Hint.author | Hint.profileLink | Hint.user;

/** The author's name from JSON-LD if it is a person's, or else the best of the declared and the visible names. */
export function findAuthor(collector: AuthorCollector): string | undefined {
  return collector.linkedPerson || searchValue(collector, weights.author, collector.isDeclared);
}

/** Collects the names that may be the author's. */
export class AuthorCollector {
  readonly candidates = new CandidateSet();
  /** The authors in JSON-LD, if the first has a person's name. */
  readonly linkedPerson: string | undefined;
  /** Whether JSON-LD or a `<meta>` names an author other than the site. */
  isDeclared = false;
  private siteKeys: string[] | undefined;
  private readonly visibleKeys = new Set<string>();
  private hasCredit = false;
  private hasPersonCredit = false;

  /** `isDated` says that the page has a publication date. */
  constructor(
    private readonly page: Page,
    entities: readonly JsonObject[],
    private readonly byline: Byline,
    private readonly isDated: boolean,
  ) {
    const names = this.listLinkedNames(entities);
    if (names[0] && isPersonName(names[0]) && !GROUP_NAME.test(names[0])) this.linkedPerson = names.join(", ");
    else this.addDeclaredNames(names);
  }

  addHeadlineRuns(): void {
    this.addRuns(this.byline.listHeadlineRuns(this.isDeclared ? NARROW_WINDOW : WIDE_WINDOW));
  }

  /** On a page with no date, a name far from the headline is a reviewer's or a customer's. */
  addDistantRuns(): void {
    if (this.isDated) this.addRuns(this.byline.listDistantRuns());
  }

  private listLinkedNames(entities: readonly JsonObject[]): string[] {
    const names = new Set<string>();
    for (const credit of toArray(entities.find((entity) => entity.author)?.author).slice(0, MAX_AUTHORS)) {
      const entity =
        isObject(credit) && !credit.name && credit["@id"]
          ? this.page.jsonLd.find((item) => item["@id"] === credit["@id"] && item.name)
          : credit;
      const name = cleanName(getEntityNames(entity)[0]);
      // A personal site is named after its author, so the site's name counts if the page calls it a person.
      const isPerson = name && isObject(entity) && hasType(entity, /^Person$/) && isPersonName(name);
      if (name && (isPerson || !this.isPublisher(name))) names.add(name);
    }
    return [...names];
  }

  private addDeclaredNames(linkedNames: readonly string[]): void {
    const { metaTags, elementIndex } = this.page;
    this.addDeclaredName(linkedNames.join(", "), "jsonLd");
    if (metaTags.has("citation_author")) {
      const tags = elementIndex.tags.meta.filter((meta) => getAttribute(meta, "name") === "citation_author");
      const names = tags.slice(0, MAX_AUTHORS).flatMap((meta) => cleanName(getAttribute(meta, "content")) ?? []);
      this.addDeclaredName(names.join("; "), "jsonLd");
    }
    for (const name of AUTHOR_TAGS) this.addDeclaredName(cleanName(metaTags.get(name)), "metaTag");
    if (/written by|verfasst|geschrieben/i.test(metaTags.get("twitter:label1") ?? "")) {
      this.addDeclaredName(cleanName(metaTags.get("twitter:data1")), "metaTag");
    }
  }

  private addDeclaredName(name: string | undefined, source: string): void {
    const key = name && toMatchKey(name);
    if (!key || this.isPublisher(name)) return;
    this.isDeclared = true;
    this.candidates.add(key, name, [source, "declared", ...this.describeName(name, key)]);
  }

  private addRuns(runs: readonly TextRun[]): void {
    let openLabel: RegExpExecArray | undefined;
    for (const run of runs) {
      const { text } = run;
      if (run.isPastProse && this.hasPersonCredit) break;
      const label = findAuthorLabel(text);
      const labelEnd = label ? label.index + label[0].length : -1;
      if (label && labelEnd < text.length) this.addLabelledName(run, text.slice(labelEnd), label);
      if (label?.index !== 0 && text.length <= 120) {
        if (openLabel && run.previous) this.addLabelledName(run, text, openLabel);
        else if (this.mayHaveName(run))
          for (const field of text.split(FIELD_SEPARATOR, 4)) this.addName(run, field, undefined);
      }
      openLabel = labelEnd === text.length ? label : undefined;
    }
  }

  /** A name with no label needs a date beside it, a class or a link that marks it, or a common given name. */
  private mayHaveName(run: TextRun): boolean {
    if (isInSentence(run)) return false;
    return isBesideDate(run) || hasFirstName(run.text) || (run.text.length < 60 && hasAuthorHint(run.parent));
  }

  private addLabelledName(run: TextRun, text: string, label: RegExpExecArray): void {
    const prefix = label.input.slice(0, label.index);
    if (!label[1] && OTHER_CREDIT.test(prefix)) return;
    const startsField = prefix === "" || /(?:[\d|·•–—/,.-]|Uhr|[ap]m)$/i.test(prefix) || !label[0].startsWith(" ");
    const feature = label[1] || label[2] || label[3] ? "creditLabel" : startsField ? "byLabel" : "byInSentence";
    const field = text.split(FIELD_SEPARATOR, 1)[0] ?? "";
    if (feature !== "byInSentence" || prefix.length < 40) this.addName(run, field.replace(/: .*/, ""), feature);
  }

  /** Adds the name that `field`, a part of `run`, starts with. */
  private addName(run: TextRun, field: string, label: string | undefined): void {
    const { byline } = this;
    const { text, previous, next } = run;
    const listIndex = field.search(LIST_SEPARATOR);
    const firstPart = listIndex < 0 ? field : field.slice(0, listIndex);
    const isLabelled = label !== undefined && label !== "byInSentence";
    const leadingName = readLeadingName(firstPart);
    const isFreeForm =
      USER_NAME.test(firstPart) || (isLabelled && text === field && !leadingName && SHORT_PHRASE.test(firstPart));
    const primaryName = isFreeForm ? firstPart : leadingName;
    if (!primaryName) return;
    const isWhole = primaryName.length >= firstPart.length - 1;
    const startsWithFirstName = hasFirstName(primaryName);
    if (!label && !isWhole && !startsWithFirstName) return;
    const isPerson = isPersonName(primaryName);
    if (!label && !startsWithFirstName && COMMON_NOUN.test(primaryName) && !GROUP_NAME.test(primaryName)) return;
    const isClose = run.position > 0 && !run.isPastProse;
    const ownHints = byline.getOwnHints(run);
    const isMarked = isLabelled || (ownHints & AUTHOR_HINTS) !== 0;
    const isLikely = isBesideDate(run) ? isPerson || startsWithFirstName : isPerson && startsWithFirstName && isWhole;
    if (!isMarked && !isLikely && !(label && ownHints & Hint.link)) return;
    // A lower-case word is a user's name only in an element of its own, or at the end of a credit.
    if (
      !leadingName &&
      !(ownHints & (Hint.link | Hint.name)) &&
      !(isLabelled && !isInSentence(run) && text.endsWith(primaryName) && isBesideDate(run))
    )
      return;
    const allHints = byline.getAllHints(run);
    if ((allHints & Hint.unrelated && !isClose) || !cleanName(primaryName)) return;
    const name = isWhole && isPerson ? appendCoauthors(primaryName, field.slice(firstPart.length), run) : primaryName;
    const key = toMatchKey(name);
    if (!key || (this.isPublisher(name) && !(isPerson && ownHints & Hint.author && ownHints & Hint.link))) return;
    const isFirstOccurrence = !this.visibleKeys.has(key);
    const isCredit = isLabelled || (ownHints & (Hint.profileLink | Hint.user)) !== 0 || (isPerson && isMarked);
    const href = ownHints & Hint.link ? getAttribute(run.parent, "href") : undefined;
    this.candidates.add(key, name, [
      ...(this.candidates.has(key) ? [] : this.describeName(primaryName, key)),
      "visible",
      isFirstOccurrence ? describePosition(run) : "repeated",
      label,
      isFirstOccurrence && (this.hasCredit ? "afterOtherCredit" : isCredit && "firstCredit"),
      this.isDated && "datedPage",
      !isWhole && "partOfText",
      name !== primaryName && "coauthors",
      isBesideDate(run) && "besideDate",
      isInSentence(run) && "inSentence",
      JOB_TITLE.test(field.slice(primaryName.length) || (next?.text.slice(0, 60) ?? "")) && "beforeJobTitle",
      previous && previous.text.length < 40 && OTHER_CREDIT.test(previous.text) && "afterOtherLabel",
      isPerson && byline.imageTexts.some((text) => text.length < 60 && text.includes(primaryName)) && "portrait",
      isMarked && href && toMatchKey(href).includes(toMatchKey(primaryName)) && "nameInLink",
      ownHints & Hint.author && "authorClass",
      ownHints & Hint.name && allHints & AUTHOR_HINTS && "nameClass",
      ownHints & Hint.user && "userClass",
      ownHints & Hint.role && "roleClass",
      ownHints & Hint.date && "dateClass",
      ownHints & Hint.category && "categoryClass",
      ownHints & Hint.link && !isMarked && "plainLink",
      ownHints & Hint.profileLink && "profileLink",
      ownHints & Hint.heading && !isMarked && "plainHeading",
      allHints & Hint.author && "inAuthor",
      allHints & Hint.byline && "inByline",
      allHints & Hint.card && "inCard",
      allHints & Hint.unrelated && "inUnrelated",
    ]);
    this.visibleKeys.add(key);
    this.hasCredit ||= isCredit;
    this.hasPersonCredit ||= isCredit && isPerson && isClose;
  }

  /** A personal site is named after its author, so a person's name is never the publisher's. */
  private isPublisher(name: string): boolean {
    return !(hasFirstName(name) && isPersonName(name)) && this.getSiteKeys().includes(toMatchKey(name));
  }

  private getSiteKeys(): string[] {
    this.siteKeys ??= listSiteKeys(this.page);
    return this.siteKeys;
  }

  private describeName(name: string, key: string): OptionalFeature[] {
    return [
      isPersonName(name) ? "personName" : name.includes(" ") ? "phrase" : "singleWord",
      hasFirstName(name) ? "givenName" : GROUP_NAME.test(name) ? "groupName" : COMMON_NOUN.test(name) && "commonNoun",
      JOB_TITLE.test(name) && "jobTitle",
      name.length < 4 && "short",
      /\d|_/.test(name) && "userName",
      this.page.documentTitle.includes(name) && "inTitle",
      this.getSiteKeys().some((siteKey) => siteKey.length > 3 && key.includes(siteKey)) && "hasSiteName",
    ];
  }
}

const isInSentence = ({ previous, next, block }: TextRun) =>
  (previous?.block === block && previous.text.length > 70) || (next?.block === block && next.text.length > 70);

const isBesideDate = ({ isDateLike, previous, next }: TextRun) =>
  isDateLike || previous?.isDateLike || next?.isDateLike || next?.next?.isDateLike;

/** `primaryName` and the names that a comma or "and" joins to it, in `rest` of its run and in the runs that follow. */
function appendCoauthors(primaryName: string, rest: string, run: TextRun): string {
  let text = rest;
  for (let next = run.next, count = 0; next && count < 2 * MAX_AUTHORS; next = next.next, count++) {
    if (!LIST_CONNECTOR.test(next.text) && !/(?:[,;&]|\b(?:and|und|et|y))$/.test(text)) break;
    text += /^[,;]/.test(next.text) ? next.text : ` ${next.text}`;
  }
  // Separators are at odd indexes, each followed by a name.
  const tokens = text.split(LIST_SEPARATOR);
  let names = primaryName;
  for (let i = 1; i + 1 < tokens.length; i += 2) {
    const name = readLeadingName(tokens[i + 1] ?? "");
    if (/^[A-Z][A-Za-z.]?[A-Z.]+$/.test(tokens[i + 1] ?? "")) continue;
    if (!isPersonName(name) || JOB_TITLE.test(tokens[i + 1] ?? "") || COMMON_NOUN.test(name)) break;
    names += `${tokens[i]?.trimEnd()} ${name}`;
  }
  return names;
}
