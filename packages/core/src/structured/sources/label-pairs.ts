import { type ChildNode, collapseWhitespace, getParent, getText, isElement } from "../../html/tree.js";
import { TAG } from "../../select/element-names.js";
import type { Span } from "../../select/model/sums.js";
import type { Segment } from "../../select/segment-tree.js";
import { createCandidate, getContainer, type PageContext } from "./page-context.js";
import type { Candidate } from "./scope.js";

/** A label and the text that it names. Its texts are read only if the label matches a field. */
export interface LabelPair {
  label: string;
  /** The heading above it. */
  heading: string;
  /** The confidence that it is a label. */
  weight: number;
  source: Candidate["source"];
  /** The segments of the value, or the value itself if it shares a segment with the label. */
  value: Span | Candidate;
  /** The value precedes the label, as in "4 servings". */
  isCount?: boolean;
}

const MAX_LABEL_WORDS = 7;
const INLINE_PAIR = /^([^:：]{1,60}?)\s?(?::(?!\/\/|(?<=\d:)\d)|：)[\s\u200e\u200f]*(\S.*)$/s;
/** A label without a colon, as in "Serves 4" and "Posted on 3 March". */
const WORDS_THEN_VALUE =
  /^((?:[\p{L}.#-]+ ){0,2}?(?:by|on|at)|(?:[\p{L}.#-]+ ){0,2}[\p{L}.#-]+(?= \p{Sc}?[A-Z-]*\d)) (.{1,60})$/iu;
const COUNT_THEN_WORDS = /^\(?(\d[\d.,]*[kK]?(?: ?[GMT]B)?) (\p{L}[\p{L} ]{2,30})\)?$/u;

const PARENTHESIZED_COUNT = /.\((\d[\d.,]*) (reviews?|ratings?|votes?)\)/i;

const getLineText = (node: ChildNode): string =>
  !isElement(node) ? getText(node) : node.tagName === "br" ? "\n" : node.childNodes.map(getLineText).join("");

/** The pairs in `span`, from definition lists, two-column tables, sibling elements, headings and "Label: value" lines. */
export function listLabelPairs(
  { segments }: PageContext,
  span: Span,
  isExcluded: (index: number) => boolean,
): LabelPair[] {
  const pairs: LabelPair[] = [];
  let heading = "";
  for (let i = span.start; i < span.end; i++) {
    const segment = segments[i] as Segment;
    if (isExcluded(i) || (segment.linkChars === segment.chars && segment.digits === 0 && !segment.level)) continue;
    const sibling = segment.words.length <= MAX_LABEL_WORDS ? findSiblingValue(segments, i, span.end) : undefined;
    if (sibling)
      pairs.push({
        ...sibling,
        label: segment.getText().replace(/(?<![\s\u200e\u200f:：])[\s\u200e\u200f:：]+$/, ""),
        heading,
      });
    if (segment.level > 0) heading = segment.getText().slice(0, 100);
    if (segment.words.length <= 80) pairs.push(...splitInlinePairs(segment, heading));
  }
  return pairs;
}

function findSiblingValue(segments: Segment[], index: number, limit: number) {
  const segment = segments[index] as Segment;
  const { parent, element, tags } = segment.group;
  if (index + 1 >= limit || !parent) return undefined;
  const create = (end: number, weight: number, source: Candidate["source"]) =>
    end > index + 1 ? { value: { start: index + 1, end: Math.min(end, limit) }, weight, source } : undefined;
  const next = (segments[index + 1] as Segment).group;
  let sibling = next;
  while (sibling.parent && sibling.parent.start > index) sibling = sibling.parent;
  if (element?.tagName === "dt") {
    let end = index + 1;
    while (end < parent.end && segments[end]?.group.element?.tagName !== "dt") end++;
    return create(end, 0.92, "definition-list");
  }
  if (tags & TAG.cell) {
    const cells = (element && getParent(element)?.childNodes.filter(isElement)) ?? [];
    const isPairRow =
      cells.length === 2 || (cells.length <= 6 && cells.every((cell, x) => (cell.tagName === "th") === (x % 2 === 0)));
    const position = cells.indexOf(element as never);
    const isLabel =
      isPairRow && position % 2 === 0 && sibling.element === cells[position + 1] && sibling.element?.tagName !== "th";
    return isLabel ? create(sibling.end, 0.92, "table") : undefined;
  }
  if (segment.level > 1) {
    let end = index + 1;
    const sectionEnd = parent.end > index + 1 ? parent.end : sibling.end;
    while (end < sectionEnd && ((segments[end] as Segment).level || 9) > segment.level) end++;
    return create(end, 0.72, "label");
  }
  if (parent.end === index + 1 && !/[:：]$/.test(segment.getText())) return undefined;
  if (/[:：]$/.test(segment.getText())) return create(sibling.end, 0.86, "label");
  const isFirstOfTwo = parent.children.length === 2 && parent.start === index;
  const isBoldCaption = segment.boldChars === segment.chars && sibling.tags & TAG.list;
  return isFirstOfTwo || isBoldCaption ? create(sibling.end, 0.76, "label") : undefined;
}

function splitInlinePairs(segment: Segment, heading: string): LabelPair[] {
  const text = segment.getText();
  const isShort = segment.words.length <= 20;
  if (!isShort && !text.includes(":")) return [];
  const pairs: LabelPair[] = [];
  const addPair = (label: string, value: string, weight: number, nodes: readonly ChildNode[], isCount?: boolean) =>
    pairs.push({
      label,
      heading,
      weight,
      source: "label",
      isCount,
      value: createCandidate(getContainer(nodes), value, "label", weight),
    });
  const [, count, noun] = PARENTHESIZED_COUNT.exec(text) ?? [];
  const lines = segment.breaks > 0 ? segment.nodes.map(getLineText).join("").split("\n") : [text];
  let nodes: readonly ChildNode[] = segment.nodes.filter((node) => getText(node).trim());
  while (nodes.length === 1 && isElement(nodes[0] as ChildNode))
    nodes = getContainer(nodes).childNodes.filter((node) => getText(node).trim());
  // Sibling elements such as badges may touch, or each be a pair.
  const parts =
    nodes.length > 1 && nodes.length <= 12 && segment.breaks === 0
      ? nodes.map((node) => collapseWhitespace(getText(node)))
      : [];
  const addTextPair = (part: string, partNodes: readonly ChildNode[]) => {
    const [, label, value] = INLINE_PAIR.exec(part) ?? [];
    if (label && value) return addPair(label, value, 0.88, partNodes);
    const [, count, noun] = COUNT_THEN_WORDS.exec(part) ?? [];
    if (count && noun) return addPair(noun, count, 0.7, partNodes, true);
    const [, words, rest] = WORDS_THEN_VALUE.exec(part) ?? [];
    return words && rest ? addPair(words, rest, 0.66, partNodes) : 0;
  };
  const areSeparate = parts.length > 0 && nodes.every((node, i) => isElement(node) || /^[|·•,]$/.test(parts[i] ?? ""));
  if (areSeparate) for (const [i, part] of parts.entries()) addTextPair(part, [nodes[i] as ChildNode]);
  const labelIndexes = parts.flatMap((part, i) => (/[:：]$/.test(part) && isElement(nodes[i] as ChildNode) ? i : []));
  for (const [i, start] of labelIndexes.entries()) {
    const valueNodes = nodes.slice(start + 1, labelIndexes[i + 1]);
    const value = (
      areSeparate
        ? parts.slice(start + 1, labelIndexes[i + 1]).join(" ")
        : collapseWhitespace(valueNodes.map(getText).join(""))
    ).replace(/^[\s:]+| ?[|·•,]$| [|·•] .*/g, "");
    if (value) addPair((parts[start] as string).slice(0, -1).trim(), value, 0.88, valueNodes);
  }
  const hasPairs = pairs.length > 0;
  if (count && noun) addPair(noun, count, 0.7, segment.nodes, true);
  if (hasPairs) return pairs;
  for (const part of lines.flatMap((line) => line.split(/ [|·•] /)))
    addTextPair(collapseWhitespace(part), segment.nodes);
  if (parts.length === 2 && isElement(nodes[0] as ChildNode) && !text.includes(":"))
    addPair(parts[0] as string, (parts[1] as string).replace(/^[-–] /, ""), 0.76, nodes.slice(1));
  return pairs;
}
