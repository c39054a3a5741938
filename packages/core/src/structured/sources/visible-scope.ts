import { toMatchKey } from "../../html/metadata/site-name.js";
import { type ChildNode, type Element, findElement, getAttribute, getParent, isElement } from "../../html/tree.js";
import { TAG } from "../../select/element-names.js";
import type { Span } from "../../select/model/sums.js";
import type { Segment } from "../../select/segment-tree.js";
import { getPlainText } from "../fact.js";
import type { FieldQuery } from "../matching/query.js";
import { QUALIFIERS } from "../matching/terms.js";
import { type LabelPair, listLabelPairs } from "./label-pairs.js";
import { createCandidate, createSegmentCandidate, getContainer, type PageContext } from "./page-context.js";
import { type Candidate, type Scope, splitCandidate } from "./scope.js";

const MAX_VALUE_SEGMENTS = 60;
const NAME_ATTRIBUTE = /^(?:class|id|itemprop|data-(?:testid|test|field|qa|label))$/;
const MIN_LABEL_SCORE = 0.6;

/** One candidate per link, if the text consists of several links, as a row of tags does. */
function splitLinks({ element, text, source, score }: Candidate): Candidate[] | undefined {
  const links = element.childNodes.filter(isElement).filter(({ tagName }) => tagName === "a");
  const isWholeText = links.length > 1 && toMatchKey(links.map(getPlainText).join("")) === toMatchKey(text);
  return isWholeText ? links.map((link) => createCandidate(link, getPlainText(link), source, score)) : undefined;
}

/** A range of the visible page, whose values are named by labels or by the classes of their elements. */
export class VisibleScope implements Scope {
  #pairs: LabelPair[] | undefined;
  #elementsByName: Map<string, Element[]> | undefined;

  /** Without `root`, the scope is the whole page apart from its foreign segments. */
  constructor(
    private readonly context: PageContext,
    private readonly span: Span,
    private readonly root?: Element,
  ) {}

  findValues(query: FieldQuery): Candidate[] {
    const labelled = this.#matchPairs(query).flatMap(
      ({ pair: { value, source, label, isCount }, score }): Candidate[] => {
        const { unit } = this.context.getPhrase(label);
        if ("text" in value) return isCount && query.field.type === "boolean" ? [] : [{ ...value, score, unit }];
        const segments = this.#getSegments(value);
        const isProse = /^(?:description|body|steps|requirements|responsibilities|benefits|answer)$/.test(
          query.concept ?? "",
        );
        if (!segments[0] || segments.length > (isProse ? MAX_VALUE_SEGMENTS : source === "label" ? 1 : 8)) return [];
        const text = segments.map((segment) => segment.getText()).join(isProse ? "\n" : ", ");
        return [{ ...createSegmentCandidate(segments[0], source, score), text, unit }];
      },
    );
    if (labelled.some(({ score }) => score >= 0.75) && query.field.type === "string" && !query.isUrl) return labelled;
    const named = this.#matchElements(query).map(({ element, score }) => this.#readElement(element, query, score));
    return [...labelled, ...named, ...this.#findEnumMembers(query)];
  }

  findLists(query: FieldQuery): Candidate[][] {
    const labelled = this.#matchPairs(query).map(({ pair: { value, source, isCount }, score }) => {
      if ("text" in value)
        return isCount ? [] : (splitLinks({ ...value, score }) ?? splitCandidate({ ...value, score }));
      const segments = this.#getSegments(value).filter(({ level }) => level === 0);
      const inheritedTags = this.context.labels?.layout.inheritedTags;
      const items = segments.filter(({ group }) => (inheritedTags?.[group.index] ?? 0) & TAG.item);
      const candidates = (items.length > 0 ? items : segments).map((segment) =>
        createSegmentCandidate(segment, source, score),
      );
      const [only] = candidates.length === 1 ? candidates : [];
      return (only && (splitLinks(only) ?? (source === "label" ? undefined : splitCandidate(only)))) ?? candidates;
    });
    const named = this.#matchElements(query).flatMap(({ element, score }) => {
      const children = element.childNodes.filter(isElement);
      const list = findElement(element, ({ tagName }) => tagName === "li");
      const items = list
        ? (getParent(list) as Element).childNodes.filter(isElement)
        : children.filter(({ tagName }) => tagName === "a");
      return (items.length > 0 ? items : [element]).map((item) =>
        createCandidate(item, getPlainText(item), this.#source, score),
      );
    });
    return [...labelled, named];
  }

  findEntries(query: FieldQuery): [string, Candidate][] {
    const pairs = this.#listPairs().filter(({ weight }) => weight >= 0.85);
    const inSection = pairs.filter(
      ({ heading }) => query.scoreLabel(this.context.getPhrase(heading)) >= MIN_LABEL_SCORE,
    );
    const isGeneral = !query.field.name || /spec|attribute|propert|detail|fact|field/i.test(query.field.name);
    return (inSection.length > 0 || !isGeneral ? inSection : pairs).map(({ label, value, source }) => {
      if ("text" in value) return [label, value];
      const segments = this.#getSegments(value);
      const text = segments.map((segment) => segment.getText()).join(", ");
      return [label, { ...createSegmentCandidate(segments[0] as Segment, source, 1), text }];
    });
  }

  get #source(): Candidate["source"] {
    return this.root ? "record" : "page";
  }

  #getSegments({ start, end }: Span): Segment[] {
    return this.context.segments.slice(start, end);
  }

  #isExcluded = (index: number) => !this.root && this.context.isForeign(index);

  #listPairs(): LabelPair[] {
    this.#pairs ??= listLabelPairs(this.context, this.span, this.#isExcluded);
    return this.#pairs;
  }

  #matchPairs(query: FieldQuery): { pair: LabelPair; score: number }[] {
    const { getPhrase } = this.context;
    return this.#listPairs().flatMap((pair) => {
      const score = query.scoreLabel(getPhrase(pair.label), getPhrase(pair.heading));
      return score >= (pair.weight < 0.85 && !pair.isCount ? 0.8 : MIN_LABEL_SCORE)
        ? { pair, score: score * pair.weight }
        : [];
    });
  }

  /** The innermost elements whose class or id names the field, as `job-location` and `card__location` do. */
  #matchElements(query: FieldQuery): { element: Element; score: number }[] {
    const { getPhrase } = this.context;
    const isVague = !this.root && /^(?:title|body|url|image|price|category|date|language)$/.test(query.concept ?? "");
    if (isVague) return [];
    this.#elementsByName ??= this.#indexElements();
    const scores = new Map<Element, number>();
    for (const [name, elements] of this.#elementsByName) {
      const [, prefix = "", last = ""] = /^(?:(.*)[-_])?([^-_]+)$/.exec(name) ?? [];
      // Utility classes such as `text-muted` and `max-width` describe appearance.
      if (/^(?:text|font|bg|max|min|full|icon|fa|js|has|is|no)(?:[-_]|$)/.test(prefix)) continue;
      const isQualified = () => getPhrase(prefix).terms.some((term) => QUALIFIERS.has(term));
      const score =
        query.scoreLabel(getPhrase(name)) >= 0.85
          ? 0.62
          : prefix && query.scoreLabel(getPhrase(last)) >= 0.95 && !isQualified() && !getPhrase(prefix).concept
            ? 0.55
            : 0;
      if (score) for (const element of elements) scores.set(element, Math.max(score, scores.get(element) ?? 0));
    }
    for (const element of [...scores.keys()])
      for (let outer = getParent(element); outer && outer !== this.root; outer = getParent(outer)) scores.delete(outer);
    return Array.from(scores, ([element, score]) => ({ element, score })).filter(
      ({ element }) => element !== this.root,
    );
  }

  #indexElements(): Map<string, Element[]> {
    const byName = new Map<string, Element[]>();
    const visited = new Set<Element | undefined>([undefined, this.root]);
    const addElement = (element: Element) => {
      visited.add(element);
      for (const { name, value } of element.attrs)
        if (NAME_ATTRIBUTE.test(name))
          for (const token of value.split(" ", 6))
            if (token.length > 1 && !/[\d:]/.test(token)) byName.getOrInsert(token, []).push(element);
    };
    const visitNode = (node: ChildNode) => {
      if (!isElement(node)) return;
      addElement(node);
      node.childNodes.forEach(visitNode);
    };
    for (const { nodes, group, controlChars } of this.#getSegments(this.span)) {
      if (this.#isExcluded(group.start) || (controlChars > 0 && !this.root)) continue;
      nodes.forEach(visitNode);
      let outer = getParent(nodes[0] as ChildNode);
      for (let depth = 0; depth < 3 && outer && !visited.has(outer); depth++, outer = getParent(outer))
        addElement(outer);
    }
    return byName;
  }

  #readElement(element: Element, query: FieldQuery, score: number): Candidate {
    const text = getPlainText(element);
    const [prefix = "", label] = /^([^:\d]{1,30}):\s*|^by\s+/i.exec(text) ?? [];
    const hasOwnLabel = label === undefined || query.scoreLabel(this.context.getPhrase(label)) > 0;
    const isLabel =
      query.scoreLabel(this.context.getPhrase(text.slice(0, 60))) >= 0.95 && query.field.type === "string";
    const isTooLong = text.length > 200 && !/^(?:description|body|answer)$/.test(query.concept ?? "");
    const value = isLabel || isTooLong ? "" : text || getAttribute(element, "aria-label") || "";
    return createCandidate(element, hasOwnLabel ? value.slice(prefix.length) : value, this.#source, score);
  }

  /** A badge such as "Full-time" has no label, but equals a member of the field's enum. */
  #findEnumMembers({ field, concept }: FieldQuery): Candidate[] {
    const { getPhrase } = this.context;
    if (!field.enum || concept === "currency") return [];
    const keys = new Set(
      field.enum.filter((member) => String(member).length > 3).map((member) => getPhrase(String(member)).key),
    );
    return this.#getSegments(this.span).flatMap((segment) => {
      if (segment.words.length > 15 || segment.controlChars > 0 || this.#isExcluded(segment.group.start)) return [];
      const texts = [...segment.getText().split(/ ?[|·•,] ?/), ...segment.nodes.filter(isElement).map(getPlainText)];
      return texts
        .filter((text) => keys.has(getPhrase(text).key))
        .map((text) => createCandidate(getContainer(segment.nodes), text, this.#source, 0.5));
    });
  }
}
