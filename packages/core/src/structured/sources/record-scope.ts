import { type Element, findElement, getAttribute } from "../../html/tree.js";
import { TAG } from "../../select/element-names.js";
import type { Group, Segment } from "../../select/segment-tree.js";
import type { FieldQuery } from "../matching/query.js";
import { parseAvailability } from "../values/availability.js";
import { createCandidate, createSegmentCandidate, type PageContext } from "./page-context.js";
import { readSegmentPrices } from "./prices.js";
import type { Candidate, Scope } from "./scope.js";
import { VisibleScope } from "./visible-scope.js";

/** One of a page's repeated items, such as a product card, a review or a pricing plan. */
export class RecordScope implements Scope {
  readonly #visible: VisibleScope;
  readonly #segments: Segment[];

  constructor(
    private readonly context: PageContext,
    private readonly group: Pick<Group, "start" | "end" | "element">,
    private readonly name?: Segment,
    private readonly href?: string,
  ) {
    this.#visible = new VisibleScope(context, group, group.element);
    this.#segments = context.segments.slice(group.start, group.end);
  }

  findValues(query: FieldQuery): Candidate[] {
    const implied = this.#findImpliedValues(query);
    const isCertain = implied.some(({ score }) => score >= 0.9);
    return isCertain ? implied : [...implied, ...this.#visible.findValues(query)];
  }

  getText(): string {
    return [this.href, ...this.#segments.map((segment) => segment.getText())].join("\n");
  }

  findLists(query: FieldQuery): Candidate[][] {
    const inheritedTags = this.context.labels?.layout.inheritedTags;
    const bullets = this.#segments.filter(
      ({ group }) =>
        group.tags & TAG.item && group.element !== this.group.element && (inheritedTags?.[group.index] ?? 0) & TAG.list,
    );
    const isImplied = query.concept === "features" || query.concept === "benefits";
    return [
      ...this.#visible.findLists(query),
      isImplied ? bullets.map((segment) => createSegmentCandidate(segment, "record", 0.5)) : [],
    ];
  }

  /** The values that a card shows without a label. */
  #findImpliedValues({ concept, field }: FieldQuery): Candidate[] {
    const { name, href } = this;
    const element = this.group.element as Element;
    const toCandidates = (segments: (Segment | undefined)[], score: number) =>
      segments.flatMap((segment) => (segment ? createSegmentCandidate(segment, "record", score) : []));
    const others = this.#segments.filter((segment) => segment !== name && segment.controlChars === 0);
    switch (concept) {
      case "title":
      case "question":
        return toCandidates([name], 0.9);
      case "url":
        return href ? [{ ...createCandidate(element, href, "record", 0.9), href }] : [];
      case "image": {
        const image = findElement(element, ({ tagName }) => tagName === "img");
        return image ? [createCandidate(image, getAttribute(image, "src") ?? "", "record", 0.9)] : [];
      }
      case "price":
      case "listPrice": {
        const segments = name ? [...others, name] : others;
        const prices = segments.flatMap((segment, i) => {
          const period = segments[i + 1]?.getText().match(/^(?:\/|per )[\p{L} /]{1,25}/u)?.[0];
          return readSegmentPrices(segment, "record").map((price) =>
            period ? { ...price, text: `${price.text} ${period}` } : price,
          );
        });
        const matches = prices.filter(({ kind }) => kind === (concept === "price" ? "current" : "old"));
        const free =
          concept === "price" && prices.length === 0
            ? segments.filter((segment) => /^(?:free|gratis|kostenlos)$/i.test(segment.getText()))
            : [];
        // Of the two ends of a range, a card's price is the first.
        return [
          ...matches.slice(0, 3).map((price, i) => ({
            ...price,
            text: price.text.replace(/ ?[-–] ?\p{Sc}?\d.*/u, ""),
            score: 0.95 - 0.02 * i,
          })),
          ...toCandidates(free, 0.9),
        ];
      }
      case "salary":
        return toCandidates(
          others.filter((segment) => readSegmentPrices(segment, "record").length > 0),
          0.5,
        );
      case "availability":
        return toCandidates(
          this.#segments.filter((segment) => segment.words.length <= 6 && parseAvailability(segment.getText())),
          0.7,
        );
      case "answer":
        return toCandidates(others.slice(0, 1), 0.5).map((first) => ({
          ...first,
          text: others.map((segment) => segment.getText()).join("\n"),
        }));
      case "description":
      case "body":
        return toCandidates(
          others
            .filter(({ words, group }) => words.length >= 5 && !(group.tags & TAG.item))
            .sort((a, b) => b.chars - a.chars)
            .slice(0, 1),
          0.5,
        );
      case "date": {
        const time = findElement(element, ({ tagName }) => tagName === "time");
        const times = time ? [createCandidate(time, getAttribute(time, "datetime") ?? "", "record", 0.58)] : [];
        return [
          ...times,
          ...(field.format
            ? toCandidates(
                others.filter(({ digits, words }) => digits >= 4 && words.length <= 15),
                0.5,
              )
            : []),
        ];
      }
      default: {
        const attribute =
          concept === "sku"
            ? ["data-sku", "data-product-id"].map((key) => getAttribute(element, key)).find(Boolean)
            : undefined;
        return attribute ? [createCandidate(element, attribute, "record", 0.5)] : [];
      }
    }
  }
}
