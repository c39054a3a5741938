import { toMatchKey } from "../../html/metadata/site-name.js";
import { type Element, findElement, getAttribute, getText } from "../../html/tree.js";
import { getConcept } from "../matching/concepts.js";
import { FieldQuery } from "../matching/query.js";
import { parseAvailability } from "../values/availability.js";
import { convertValue } from "../values/convert-value.js";
import { listDeclaredEntities, readAppState, selectMainEntities } from "./entities.js";
import type { EntityScope } from "./entity-scope.js";
import { createCandidate, createSegmentCandidate, type PageContext } from "./page-context.js";
import { findOwnPrices } from "./prices.js";
import { findStockNotices, findUrlIdentifier } from "./product.js";
import { listRecordSets } from "./record-sets.js";
import { type Candidate, type RecordSet, type Scope, splitCandidate } from "./scope.js";
import { VisibleScope } from "./visible-scope.js";

const PRICE_FIELD = { name: "price", type: "number", isRequired: false, isNullable: false } as const;

/** The page's own subject, from all sources. */
export class PageScope implements Scope {
  readonly #entities: EntityScope[];
  readonly #subjects: EntityScope[];
  readonly #visible: VisibleScope;
  #appState: ReturnType<typeof readAppState> | undefined;
  #prices: ReturnType<typeof findOwnPrices> | undefined;

  constructor(private readonly context: PageContext) {
    this.#entities = listDeclaredEntities(context);
    this.#subjects = selectMainEntities(this.#entities, context);
    this.#visible = new VisibleScope(context, { start: 0, end: context.segments.length });
  }

  findValues(query: FieldQuery): Candidate[] {
    const candidates = [...this.#findDeclaredValues(query), ...this.#findImpliedValues(query)];
    if (query.concept === "sku") {
      // Markup often has an internal id, while the label has the code that customers use.
      const labelled = this.#visible.findValues(query).filter(({ score }) => score >= 0.65);
      const isUnique = new Set(labelled.map((candidate) => convertValue(candidate, query, this.context))).size === 1;
      if (isUnique) candidates.push(...labelled.map((candidate) => ({ ...candidate, score: 0.95 })));
    }
    const isConvertible = (minScore: number) => (candidate: Candidate) =>
      candidate.score >= minScore && convertValue(candidate, query, this.context) !== undefined;
    if (candidates.some(isConvertible(query.concept === "price" ? 0.7 : 0.9))) return candidates;
    candidates.push(...this.#visible.findValues(query));
    if (candidates.some(isConvertible(0.6))) return candidates;
    // Application state often has a price in cents, and these keys mark a platform that always does.
    const subjects = this.#getAppState().subjects.filter(
      ({ entity }) => !/price/i.test(query.concept ?? "") || !("compare_at_price" in entity),
    );
    return [...candidates, ...subjects.flatMap((scope) => scope.findValues(query))];
  }

  findLists(query: FieldQuery): Candidate[][] {
    const lists = [...this.#subjects.flatMap((scope) => scope.findLists(query)), ...this.#visible.findLists(query)];
    if (lists.some(({ length }) => length > 0)) return lists;
    const tags = this.#findMetaTags(query).slice(0, query.concept === "tags" || query.isUrl ? undefined : 0);
    return [
      query.isUrl ? tags : tags.flatMap(splitCandidate),
      ...this.#getAppState().subjects.flatMap((scope) => scope.findLists(query)),
    ];
  }

  findRecordSets(query: FieldQuery): RecordSet[] {
    const { context } = this;
    const sets = [
      ...listRecordSets(context, this.#entities, query),
      ...this.#subjects.flatMap((scope) => scope.findRecordSets(query)),
    ];
    if (sets.some(({ weight, scopes }) => weight >= 0.8 && scopes.length > 0)) return sets;
    const weighList = (key: string) => (query.scoreLabel(context.getPhrase(key)) > 0.8 ? 1.1 : 0.6);
    return [...sets, ...this.#getAppState().lists.map(({ key, scopes }) => ({ scopes, weight: weighList(key) }))];
  }

  findEntries(query: FieldQuery): [string, Candidate][] {
    return this.#visible.findEntries(query);
  }

  #getAppState() {
    this.#appState ??= readAppState(this.context);
    return this.#appState;
  }

  #findDeclaredValues(query: FieldQuery): Candidate[] {
    const candidates = [...this.#subjects.flatMap((scope) => scope.findValues(query)), ...this.#findMetaTags(query)];
    // Templates write 0 for a price that they do not have.
    const isPlaceholder = ({ text }: Candidate) =>
      query.concept === "price" &&
      /^0(?:[.,]0+)?$/.test(text) &&
      this.#subjects.every(({ entity }) => !entity.startDate);
    return candidates.filter((candidate) => !isPlaceholder(candidate));
  }

  #findMetaTags({ concept }: FieldQuery): Candidate[] {
    const { metaTags, elementIndex } = this.context.page;
    const name = getConcept(concept)
      .metaTags?.split(" ")
      .find((key) => metaTags.has(key));
    const metas = name
      ? elementIndex.tags.meta.filter(({ attrs }) =>
          attrs.some((attr) => attr.name !== "content" && attr.value.toLowerCase() === name),
        )
      : [];
    // An `itemprop` belongs to its item, which may be a related product.
    const own = metas.filter((meta) =>
      metas.length === 1
        ? this.#entities.length === 0 || !getAttribute(meta, "itemprop")
        : !getAttribute(meta, "itemprop"),
    );
    return own.map((element, i) => ({
      text: getAttribute(element, "content") ?? "",
      element,
      source: "opengraph",
      score: i === 0 ? 0.74 : 0.5,
      isMachineReadable: true,
    }));
  }

  /** The values that a page shows without a label. */
  #findImpliedValues(query: FieldQuery): Candidate[] {
    const { context } = this;
    const { page, meta, title, segments, labels, headline } = context;
    switch (query.concept) {
      case "title":
        // A product's heading is its name, even if the document title is worded for search engines.
        return headline?.level === 1 ? [createSegmentCandidate(headline, "page", 0.9)] : this.#locateText(title, 0.7);
      case "author":
        return this.#locateText(meta.author, 0.8);
      case "published":
        return this.#locateText(meta.publishedAt, 0.78);
      case "language":
        return meta.lang
          ? [
              createCandidate(
                page.document.childNodes.find((node) => node.nodeName === "html") as Element,
                meta.lang,
                "page",
                0.5,
              ),
            ]
          : [];
      case "url": {
        const link = page.linkTags.find((tag) => getAttribute(tag, "rel") === "canonical");
        const href = page.canonical ?? page.url;
        return href ? [{ ...createCandidate(link ?? page.body, href, "page", 0.95), href }] : [];
      }
      case "image": {
        // Only its alternative text shows that an image is the subject's, and not a logo or an advertisement.
        const isNamed = (element: Element) =>
          element.tagName === "img" && context.titles.includes(toMatchKey(getAttribute(element, "alt") ?? ""));
        const image = findElement(page.body, isNamed);
        return image ? [createCandidate(image, getAttribute(image, "src") ?? "", "page", 0.6)] : [];
      }
      case "body": {
        const content = segments.filter((segment, i) => labels?.kept[i] && segment !== headline);
        const text = content.map((segment) => segment.getText()).join("\n\n");
        return content[0] ? [{ ...createSegmentCandidate(content[0], "page", 0.9), text }] : [];
      }
      case "price":
      case "listPrice": {
        const priceQuery = new FieldQuery(PRICE_FIELD);
        this.#prices ??= findOwnPrices(
          context,
          this.#findDeclaredValues(priceQuery).map((price) => Number(convertValue(price, priceQuery, context))),
        );
        const price = this.#prices[query.concept === "price" ? "current" : "old"];
        return price ? [price] : [];
      }
      case "availability":
        // "In stock" is also a filter of listings, so it counts only beside the price of a product.
        return findStockNotices(context).filter(
          ({ text }) =>
            parseAvailability(text) !== "InStock" ||
            this.#subjects.length > 0 ||
            this.#findImpliedValues(new FieldQuery(PRICE_FIELD)).length > 0,
        );
      case "sku":
        return findUrlIdentifier(context);
      default:
        return [];
    }
  }

  /** A candidate for a value from the page's metadata, at the element that has it. */
  #locateText(text: string | undefined, score: number): Candidate[] {
    if (!text) return [];
    const { page, segments } = this.context;
    const prefix = text.slice(0, /^\d{4}-/.test(text) ? 10 : 40);
    const isMatch = (element: Element) =>
      (getAttribute(element, "content") ?? getAttribute(element, "datetime"))?.includes(prefix) === true;
    const year = /^\d{4}(?=-)/.exec(text)?.[0];
    const segment = segments.find((item) => item.words.length < 40 && item.getText().includes(year ?? prefix));
    const tag = page.elementIndex.tags.meta.find(isMatch) ?? (year ? findElement(page.body, isMatch) : undefined);
    const element =
      tag ??
      (segment && createSegmentCandidate(segment, "page", score).element) ??
      [...page.elementIndex.tags.title, ...page.scripts].find((node) => getText(node).includes(prefix));
    return [{ text, element: element ?? page.body, source: tag?.tagName === "meta" ? "opengraph" : "page", score }];
  }
}
