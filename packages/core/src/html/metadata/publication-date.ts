import { hasType, type JsonObject } from "../json-ld.js";
import type { Page } from "../page.js";
import { type Element, getAttribute, getParent } from "../tree.js";
import { type Byline, describePosition, NARROW_WINDOW, type TextRun, WIDE_WINDOW } from "./byline.js";
import { parseDate } from "./date-text.js";
import { Hint } from "./hints.js";
import { CandidateSet, searchValue } from "./ranking.js";
import weights from "./weights.json" with { type: "json" };

const PUBLISHED_TAG = /publi(?:sh|cation)|pub[-_]?date|issued|created|^(?:citation_|dc\.|dcterms\.|sailthru\.)?date$/;
const MODIFIED_TAGS = ["article:modified_time", "og:updated_time", "datemodified", "dcterms.modified"];
const PUBLISHED_LABEL =
  /publi[sceéz]|posted|written|created|released|asked|veröffentlicht|erstellt|geschrieben|verfasst|erschienen|mitteilung|en ligne|gepubliceerd|pubblicato|opublikowan|опубликован|发布|發布|公開|投稿|입력/i;
const MODIFIED_LABEL =
  /updated?|modifi|edited|reviewed|aktualis|änder|mise? à jour|actualiz|aggiornat|обновлен|更新|수정/i;
const OTHER_DATE_LABEL = /joined|member since|registered|registriert|dabei seit|deadline|expires|until|deliver|©/i;
const URL_DATE = /\/((?:19|20)\d\d)[/-](\d\d)[/-](\d\d)(?!\d)/;
const YEAR = /(?:19|20)\d\d|\d[./]\d\d[./]\d\d/;
const DAY_MS = 86_400_000;

/** The best of the declared and the visible dates. A date of modification counts only if none of publication is declared. */
export function findPublicationDate(collector: DateCollector): string | undefined {
  return searchValue(collector, weights.date, Boolean(collector.declaredDate));
}

/** Collects the dates that may be the date of publication. */
export class DateCollector {
  readonly candidates = new CandidateSet();
  /** The first date of publication in JSON-LD, a `<meta>` or the URL. */
  declaredDate: string | undefined;
  private readonly modifiedDays: string[] = [];
  private visibleCount = 0;

  constructor(
    private readonly page: Page,
    entities: readonly JsonObject[],
    private readonly byline: Byline,
    private readonly language: string | undefined,
  ) {
    const { metaTags, canonical, url } = page;
    for (const entity of entities) this.addDeclaredDate(entity.datePublished, "jsonLd");
    for (const name of metaTags.keys()) {
      if (PUBLISHED_TAG.test(name))
        this.addDeclaredDate(metaTags.get(name), name === "article:published_time" ? "openGraph" : "metaTag");
    }
    for (const entity of entities) this.addDeclaredDate(entity.dateCreated ?? entity.uploadDate, "created");
    this.addDeclaredDate(
      URL_DATE.exec(canonical ?? url ?? "")
        ?.slice(1)
        .join("-"),
      "url",
    );

    for (const value of [
      entities.find((entity) => entity.dateModified)?.dateModified,
      ...MODIFIED_TAGS.map((name) => metaTags.get(name)),
    ]) {
      const date = this.parseDeclaredDate(value);
      if (!date) continue;
      this.modifiedDays.push(date.slice(0, 10));
      if (!this.declaredDate)
        this.candidates.add(date.slice(0, 10), date, [
          "declaredModified",
          this.describePage(),
          this.isTopLevelPage() && "topLevelPage",
        ]);
    }
  }

  addHeadlineRuns(): void {
    for (const run of this.byline.listHeadlineRuns(this.declaredDate ? NARROW_WINDOW : WIDE_WINDOW)) {
      this.addRun(run);
      if (this.declaredDate && this.visibleCount > 0) break;
    }
  }

  /** On a product's page or an index, a date far from the headline is a review's or a teaser's. */
  addDistantRuns(): void {
    if (this.describePage() === "catalogPage" || this.isTopLevelPage()) return;
    for (const run of this.byline.listDistantRuns()) this.addRun(run);
    if (this.visibleCount > 4) for (const { features } of this.candidates.toArray()) features.push("amongManyDates");
  }

  private parseDeclaredDate(value: unknown): string | undefined {
    const date = typeof value === "string" ? parseDate(value.slice(0, 60), this.language) : undefined;
    // An unset timestamp is printed as the Unix epoch.
    return date?.startsWith("1970-01-01") ? undefined : date;
  }

  private addDeclaredDate(value: unknown, source: string): void {
    const date = this.parseDeclaredDate(value);
    if (!date) return;
    this.candidates.add(date.slice(0, 10), date, [source, "declared", !this.declaredDate && "firstDeclared"]);
    this.declaredDate ??= date;
  }

  private describePage(): string | undefined {
    const { metaTags, jsonLd } = this.page;
    if (isProduct(this.page) || jsonLd.some((entity) => hasType(entity, /^(?:CollectionPage|ItemList|Service)$/)))
      return "catalogPage";
    return metaTags.get("og:type") === "article" ? "articlePage" : undefined;
  }

  /** The dates on a home page or a section's page are those of its teasers. */
  private isTopLevelPage(): boolean {
    return /^https?:\/\/[^/]+(?:\/[a-z]*){0,2}\/?$/.test(this.page.canonical ?? this.page.url ?? "");
  }

  private addRun(run: TextRun): void {
    const { byline, declaredDate } = this;
    const { text, previous, next } = run;
    const date = this.readDate(run);
    if (!date) return;
    const day = date.slice(0, 10);
    const ownHints = byline.getOwnHints(run);
    const allHints = byline.getAllHints(run);
    const ownLabel = text.slice(0, Math.max(0, text.search(/\d/)));
    const label =
      ownLabel.length < 12 && previous && previous.text.length < 30 && !/\d/.test(previous.text)
        ? `${previous.text} ${ownLabel}`
        : ownLabel;
    if (allHints & Hint.unrelated || OTHER_DATE_LABEL.test(label)) return;
    const isModified = MODIFIED_LABEL.test(label) || (ownHints & (Hint.modified | Hint.published)) === Hint.modified;
    const isPublished = PUBLISHED_LABEL.test(label);
    // A sentence that mentions a date is prose.
    if (text.length > 90 && !isPublished && !isModified && !(allHints & (Hint.date | Hint.byline | Hint.author)))
      return;
    const isNew = !this.candidates.has(day);
    if (isModified && declaredDate && isNew) return;
    const dayOffset = declaredDate && isNew ? (Date.parse(day) - Date.parse(declaredDate.slice(0, 10))) / DAY_MS : 0;
    this.candidates.add(day, date, [
      "visible",
      describePosition(run),
      !declaredDate && this.describePage(),
      !declaredDate && this.isTopLevelPage() && "topLevelPage",
      this.visibleCount === 0 && "firstVisible",
      this.visibleCount > 1 && isNew && "laterVisible",
      // The declared time is in UTC, and the page shows the day in its own time zone.
      Math.abs(dayOffset) === 1 && "adjacentToDeclared",
      dayOffset < -1 && "earlierThanDeclared",
      dayOffset > 1 && "laterThanDeclared",
      dayOffset !== 0 && this.modifiedDays.includes(day) && "equalsModified",
      isModified && "modifiedLabel",
      isPublished && "publishedLabel",
      text.length > 90 ? "inSentence" : text.length > 40 && "inLine",
      previous?.block === run.block && previous.text.length > 60 && "afterSentence",
      /\d:\d\d/.test(text) && "withTime",
      /\b(?:by|von|min)\b/i.test(`${previous?.previous?.text} ${previous?.text} ${text} ${next?.text}`.slice(0, 150)) &&
        "besideCredit",
      ownHints & Hint.time && "timeTag",
      ownHints & Hint.date && "dateClass",
      ownHints & Hint.published && "publishedClass",
      ownHints & Hint.link && "link",
      ownHints & Hint.heading && "heading",
      allHints & (Hint.byline | Hint.author) && "inByline",
      allHints & Hint.card && "inCard",
    ]);
    if (isNew || this.visibleCount === 0) this.visibleCount++;
  }

  /** The date in the run's text or attributes. An attribute adds the time, unless its day differs from the text's. */
  private readDate({ text, parent, previous }: TextRun): string | undefined {
    const hasYear = YEAR.test(text);
    if (!hasYear && text.length > 30) return undefined;
    const attribute = readDateAttribute(parent);
    const timestamp = attribute ? parseDate(attribute, this.language) : undefined;
    if (!hasYear) return timestamp;
    // The day, the month and the year may each have an element.
    const isFragment = text.length < 10 && previous !== undefined && previous.text.length < 20;
    const date =
      parseDate(text, this.language) ??
      (isFragment
        ? parseDate(`${previous.previous?.text.slice(-12)} ${previous.text} ${text}`, this.language)
        : undefined);
    return !date || timestamp?.startsWith(date) ? timestamp : date;
  }
}

const isProduct = ({ metaTags, jsonLd }: Page) =>
  metaTags.get("og:type")?.startsWith("product") || jsonLd.some((entity) => hasType(entity, /^Product/));

function readDateAttribute(element: Element): string | undefined {
  for (const { name, value } of element.attrs) {
    if ((name === "datetime" || name === "content" || name === "title") && value.length < 50 && YEAR.test(value))
      return value;
  }
  const parent = getParent(element);
  return parent?.tagName === "time" ? getAttribute(parent, "datetime") : undefined;
}
