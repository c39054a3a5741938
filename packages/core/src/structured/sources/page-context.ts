import type { PageMeta } from "../../document.js";
import { memoize } from "../../html/memoize.js";
import { toMatchKey } from "../../html/metadata/site-name.js";
import type { Page } from "../../html/page.js";
import { type ChildNode, type Element, findElement, getAttribute, getParent, isElement } from "../../html/tree.js";
import { HINT, TAG } from "../../select/element-names.js";
import { containsIndex } from "../../select/model/sums.js";
import { findRecordLists, type RecordList } from "../../select/records/record-lists.js";
import type { SegmentLabels } from "../../select/segment-labels.js";
import type { Group, Segment } from "../../select/segment-tree.js";
import { parsePhrase } from "../matching/phrase.js";
import { PageLocale } from "../values/locale.js";
import type { Candidate } from "./scope.js";

/** One page, and what all sources share about it. */
export class PageContext {
  readonly segments: Segment[];
  readonly locale: PageLocale;
  readonly baseUrl: string | undefined;
  /** The match keys of the page's headline and titles. */
  readonly titles: string[];
  readonly getPhrase = memoize(parsePhrase);
  #recordLists: RecordList[] | undefined;
  #isForeign: Uint8Array | undefined;

  constructor(
    readonly page: Page,
    readonly labels: SegmentLabels | undefined,
    readonly title: string,
    readonly meta: PageMeta,
    readonly recordTemplates?: readonly string[],
  ) {
    this.segments = labels?.layout.segments ?? [];
    this.baseUrl = page.baseUrl;
    const getNumericText = () =>
      this.segments.flatMap((segment) => (segment.digits > 2 ? segment.getText() : [])).join(" | ");
    this.locale = new PageLocale(meta.lang, page.url ?? page.canonical, getNumericText);
    const titles = [title, this.headline?.getText(), page.documentTitle, page.metaTags.get("og:title")];
    this.titles = titles.map((text) => toMatchKey(text?.slice(0, 500) ?? "")).filter(Boolean);
  }

  get headline(): Segment | undefined {
    return this.segments[this.labels?.layout.title ?? -1];
  }

  get recordLists(): RecordList[] {
    this.#recordLists ??= this.labels ? findRecordLists(this.labels.layout, this.labels.scores) : [];
    return this.#recordLists;
  }

  /** Whether the segment at `index` is about something else than the page's subject: a menu, a comment or a teaser. */
  isForeign(index: number): boolean {
    this.#isForeign ??= this.#markForeignSegments();
    return this.#isForeign[index] === 1;
  }

  #markForeignSegments(): Uint8Array {
    const marks = new Uint8Array(this.segments.length);
    if (!this.labels) return marks;
    const { layout, kept } = this.labels;
    const visitGroup = (group: Group) => {
      const { tags, hints, start, end } = group;
      const isOther =
        hints & HINT.related && end - start > 2 && kept.slice(start, end).filter(Boolean).length < (end - start) / 2;
      const isChrome =
        (tags & (TAG.nav | TAG.footer | TAG.dialog) || hints & (HINT.comment | HINT.consent)) && !kept[start];
      if ((isOther || isChrome) && !containsIndex(group, layout.title) && end - start < 0.8 * marks.length)
        marks.fill(1, start, end);
      else group.children.forEach(visitGroup);
    };
    visitGroup(layout.root);
    for (const { items } of this.recordLists)
      for (const { group, href, name, prices } of items)
        if (href && (name.href || prices.length > 0)) marks.fill(1, group.start, group.end);
    return marks;
  }
}

/** The smallest element that contains `nodes`, which are siblings. */
export function getContainer(nodes: readonly ChildNode[]): Element {
  const [first, second] = nodes.filter((node) => isElement(node) || ("value" in node && node.value.trim()));
  return first && !second && isElement(first) ? first : (getParent((first ?? nodes[0]) as ChildNode) as Element);
}

/** A candidate for `text`, with the link and the machine-readable date in `element`. */
export function createCandidate(element: Element, text: string, source: Candidate["source"], score: number): Candidate {
  const findAttribute = (tagName: string, name: string) => {
    const match = element.tagName === tagName ? element : findElement(element, (child) => child.tagName === tagName);
    return match && getAttribute(match, name);
  };
  const isLeaf = element.childNodes.length <= 5;
  const href = isLeaf ? (findAttribute("a", "href") ?? findAttribute("img", "src")) : undefined;
  return { text, element, source, score, href, machineText: isLeaf ? findAttribute("time", "datetime") : undefined };
}

export const createSegmentCandidate = (segment: Segment, source: Candidate["source"], score: number): Candidate => ({
  ...createCandidate(getContainer(segment.nodes), segment.getText(), source, score),
  ...(segment.href && { href: segment.href }),
});
