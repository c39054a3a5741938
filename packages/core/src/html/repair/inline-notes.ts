import { stripInvisible } from "../invisible.js";
import {
  BLOCK_TAGS,
  type ChildNode,
  collapseWhitespace,
  createElement,
  type Element,
  findElement,
  getAttribute,
  getParent,
  getText,
  isElement,
  isLeadingChild,
  isText,
  setAttribute,
  setChildren,
} from "../tree.js";

/** Set on a note that is inside its sentence, to the text of its marker. The Markdown has it as a footnote. */
export const INLINE_NOTE_ATTRIBUTE = "data-inline-note";
/** A class list without a match is neither a note nor a hover card. */
export const POPUP_CLASS =
  /note|\bfn|tool-?tip|pop-?(?:over|up)|hover(?!:)|rollover|preview|annot|aside|-card\b|(?:^|\s)(?:ref|cite)(?:\s|$)/i;

const MARGIN_NOTE = /(?:^|[\s_-])(?:side|margin)[-_]?note(?:[-_]*(?:content|text|body))?(?:\s|$)/i;
const NOTE_BODY =
  /(?:note|\bfn)s?[-_]*(?:pop-?(?:up|over)|tooltip|content|text|body|inline|note|outer)|inline[-_]*(?:foot)?note(?:\s|$)/i;
const NOTE_NAME = /foot-?note|endnote|\bfn\b|(?:^|[\s_-])note|annot|(?:^|\s)(?:aside|ref|cite)(?:\s|$)/i;
const NOTE_ATTRIBUTES =
  /^(?:title|data-(?:bs-)?(?:(?:foot)?note(?:-(?:content|text))?|content|tooltip|tippy-content|(?:original-)?title|text))$/;
const POPUP_REFERENCES = ["popovertarget", "aria-describedby", "aria-controls"];
const MARKER_TEXT = /^[[(]?(\d{1,3}|[a-z]|[*†‡§⊕]{1,3})[\]).:]?$/;
const CARD_PART =
  /(?:(?:tool-?tip|pop-?over|pop-?up|rollover)[\w-]{0,20}?(?:text|content|body|card|box|block|panel|bubble|inner|popup)|(?:hover|preview)[_-]*(?:card|box|panel|popup|content)(?:[_-]*(?:content|body))?)(?:[_-]*(?:wrap(?:per)?|container)|_\w+)?(?:\s|$)/i;
const CARD_NAME = /(?:^|[\s_-])(?:tool-?tip|pop-?over|pop-?up)(?:\s|$)/i;
/** A shorter element with a card's class may be the word that opens the card. */
const MIN_CARD_LENGTH = 30;
const MAX_SIBLINGS = 200;
const MAX_TRIGGER_LENGTH = 80;

const readText = (node: ChildNode) => collapseWhitespace(getText(node));
const parseMarker = (node: ChildNode) => MARKER_TEXT.exec(readText(node))?.[1];
const isSentence = (text: string) => /\S\s+\S+\s+\S/.test(text);
const hasMarker = (wrapper: Element) => wrapper.childNodes.some((node) => parseMarker(node) !== undefined);
const isBlank = (node: ChildNode) => isText(node) && node.value.trim() === "";

/** The index in `kept` of the node directly before the current one, which has `kept.slice(first)` as its siblings. */
function findPrecedingIndex(kept: readonly ChildNode[], first: number): number {
  let index = kept.length - 1;
  while (index >= first && (isBlank(kept[index] as ChildNode) || kept[index]?.nodeName === "input")) index--;
  return index >= first ? index : -1;
}

export interface PageLookups {
  byId: ReadonlyMap<string, Element>;
  isHidden(element: Element): boolean;
}

/** The already repaired siblings of an element: `nodes` from the index `first`. */
export interface PrecedingSiblings {
  nodes: ChildNode[];
  first: number;
}

/**
 * Classifies an element inside a sentence that a page shows in the margin or on hover. A `note` is marked with
 * `INLINE_NOTE_ATTRIBUTE`, and its marker is removed from `siblings`. A `card` is not content.
 */
export function classifyPopup(
  element: Element,
  siblings: PrecedingSiblings,
  { byId, isHidden }: PageLookups,
): "note" | "card" | undefined {
  const parent = getParent(element);
  if (
    !parent ||
    (BLOCK_TAGS.has(element.tagName) && !isEmbeddedCard(element, siblings)) ||
    /^(?:a|label|input)$/.test(element.tagName)
  )
    return undefined;
  if (BLOCK_TAGS.has(element.tagName)) return "card";
  const names = getAttribute(element, "class") ?? "";
  const role = getAttribute(element, "role") ?? "";
  const index = findPrecedingIndex(siblings.nodes, siblings.first);
  const preceding = siblings.nodes[index];
  const text = readText(element);
  if (!text || MARKER_TEXT.test(text) || isInsideNote(parent)) return undefined;
  const isInWrapper = !BLOCK_TAGS.has(parent.tagName);
  const marker = preceding && (isElement(preceding) || isInWrapper) ? parseMarker(preceding) : undefined;
  const isCard =
    role === "tooltip" ||
    isProfileCard(element, preceding) ||
    getAttribute(element, "popover") !== undefined ||
    CARD_PART.test(names) ||
    (CARD_NAME.test(names) && text.length >= MIN_CARD_LENGTH);
  const isInNoteWrapper =
    isInWrapper && NOTE_NAME.test(getAttribute(parent, "class") ?? "") && parent.childNodes.length <= 5;
  const isNamedNote =
    NOTE_BODY.test(names) ||
    /^(?:note|doc-footnote)$/.test(role) ||
    ((isInNoteWrapper || NOTE_NAME.test(names)) && isSentence(text));
  const isMarginNote =
    (MARGIN_NOTE.test(names) ||
      element.tagName === "d-footnote" ||
      (names === "footnote" && isSentence(text) && !hasMarker(element))) &&
    !findElement(element, isNoteBody);
  const isPopup = isCard || CARD_NAME.test(names);
  const isNoteMarker =
    preceding?.nodeName === "button" ||
    [parent, preceding].some(
      (node) =>
        node && isElement(node) && (node.tagName === "sup" || NOTE_NAME.test(getAttribute(node, "class") ?? "")),
    );
  const isMarked = marker !== undefined && (isNamedNote || (isPopup && isNoteMarker));
  if (preceding && isMarked && hasSeparateDefinition(preceding, element, byId)) return "card";
  if ((isMarked && !startsBlock(preceding as ChildNode)) || (isMarginNote && !startsBlock(element))) {
    // Hidden text is a vector for prompt injection, unless a visible control opens it.
    if (!marker && preceding?.nodeName !== "label" && isHidden(element)) return undefined;
    if (marker || (preceding?.nodeName === "label" && !readText(preceding))) siblings.nodes.splice(index);
    setAttribute(element, INLINE_NOTE_ATTRIBUTE, marker ?? "");
    removeRepeatedMarkers(element, marker ?? "");
    return "note";
  }
  if (
    !isCard ||
    !preceding ||
    findElement(
      element,
      (inner) => CARD_PART.test(getAttribute(inner, "class") ?? "") && !startsWithElement(element, inner),
    )
  )
    return undefined;
  const followsTrigger = isInWrapper
    ? readText(preceding).length <= MAX_TRIGGER_LENGTH
    : isElement(preceding) && (role === "tooltip" || text.length >= MIN_CARD_LENGTH);
  return followsTrigger && isInSentence(element) ? "card" : undefined;
}

/** Whether the block element `element` is a card between a link and the rest of the link's sentence. */
function isEmbeddedCard(element: Element, { nodes, first }: PrecedingSiblings): boolean {
  if (!/^(?:a|span|button|abbr)$/.test(nodes[findPrecedingIndex(nodes, first)]?.nodeName ?? "")) return false;
  const names = getAttribute(element, "class") ?? "";
  const siblings = element.parentNode?.childNodes ?? [];
  if (
    siblings.length > MAX_SIBLINGS ||
    !(CARD_PART.test(names) || CARD_NAME.test(names) || getAttribute(element, "role") === "tooltip")
  )
    return false;
  const next = siblings[siblings.indexOf(element) + 1];
  return next !== undefined && isText(next) && /^\s*[\p{Ll},.;]/u.test(next.value);
}

/** Whether `element` is a card of several parts that repeats the name in the link `trigger`. */
const isProfileCard = (element: Element, trigger: ChildNode | undefined) =>
  trigger?.nodeName === "a" &&
  /card\b/.test(getAttribute(element, "class") ?? "") &&
  element.childNodes.filter(isElement).length > 1 &&
  readText(element).includes(readText(trigger));

const isNoteBody = (element: Element) => MARGIN_NOTE.test(getAttribute(element, "class") ?? "");
const startsWithElement = (parent: Element, inner: Element) =>
  readText(parent).startsWith(readText(inner)) || !isTrigger(parent);
/** Whether `element` starts with bare text, as the wrapper of a word and its card does. */
const isTrigger = ({ childNodes: [first] }: Element) => first !== undefined && isText(first) && !isBlank(first);

function isInsideNote(element: Element | undefined): boolean {
  if (!element || BLOCK_TAGS.has(element.tagName)) return false;
  return getAttribute(element, INLINE_NOTE_ATTRIBUTE) !== undefined || isInsideNote(getParent(element));
}

/** Whether no text precedes `node` in its block, as with the number of an endnote. */
function startsBlock(node: ChildNode): boolean {
  const parent = getParent(node);
  if (!parent || !isLeadingChild(node)) return false;
  return BLOCK_TAGS.has(parent.tagName) || startsBlock(parent);
}

/** Whether the block of `element` is running text. In a specification table, a tooltip may be the only explanation. */
function isInSentence(element: Element): boolean {
  let block = getParent(element);
  while (block && !BLOCK_TAGS.has(block.tagName)) block = getParent(block);
  return (
    block !== undefined && (block.tagName === "p" || block.childNodes.some((node) => isText(node) && !isBlank(node)))
  );
}

/** Whether `marker` links to an endnote, of which `popup` is a copy. */
function hasSeparateDefinition(marker: ChildNode, popup: Element, byId: ReadonlyMap<string, Element>): boolean {
  const links = [marker, getParent(marker), isElement(marker) && findElement(marker, ({ tagName }) => tagName === "a")];
  const href = links.map((link) => link && isElement(link) && getAttribute(link, "href")).find(Boolean);
  const target = href ? byId.get(href.slice(href.indexOf("#") + 1)) : undefined;
  return target !== undefined && target !== popup && BLOCK_TAGS.has(target.tagName);
}

/** The note that a marker has in an attribute or opens by id, unless it links to an endnote. `parseFragment` reads its markup. */
export function extractAttributeNote(
  marker: Element,
  { byId, isHidden }: PageLookups,
  parseFragment: (html: string) => ChildNode[],
): Element | undefined {
  if (BLOCK_TAGS.has(marker.tagName)) return undefined;
  const popup = POPUP_REFERENCES.map((name) => byId.get(getAttribute(marker, name) ?? " ")).find(Boolean);
  const number = popup && parseMarker(marker);
  const isClosed = popup && (isHidden(popup) || getAttribute(popup, "popover") !== undefined);
  if (
    number &&
    isClosed &&
    isSentence(readText(popup)) &&
    !startsBlock(marker) &&
    !findElement(popup, (inner) => inner === marker)
  ) {
    const children = popup.childNodes;
    setChildren(popup, []);
    return createNote(children, number);
  }
  const isNamed = NOTE_NAME.test(getAttribute(marker, "class") ?? "");
  const isNoteAttribute = ({ name, value }: Element["attrs"][number]) =>
    NOTE_ATTRIBUTES.test(name) &&
    // The title of an exponent is not a sentence.
    (isNamed || name.includes("note") || (marker.tagName === "sup" && /[.!?]$/.test(value))) &&
    isSentence(value) &&
    !/^(?:(?:jump|go|back|return|link|scroll) to|(?:see|view|show|read|open) (?:foot|end)?note)/i.test(value);
  const source = marker.attrs.find(isNoteAttribute)?.value;
  const label = source && (readText(marker) ? parseMarker(marker) : "");
  if (!source || label === undefined) return undefined;
  const href = getAttribute(findElement(marker, ({ tagName }) => tagName === "a") ?? marker, "href") ?? "";
  if (byId.has(href.slice(href.indexOf("#") + 1)) || /^[^#j]/.test(href) || startsBlock(marker)) return undefined;
  return createNote(/<\/?[a-z]+[\s>]/i.test(source) ? parseFragment(source) : [stripInvisible(source)], label);
}

function createNote(children: (ChildNode | string)[], label: string): Element {
  const note = createElement("span", children);
  setAttribute(note, INLINE_NOTE_ATTRIBUTE, label);
  return note;
}

/** Whether `node`, the first child of a note, repeats the note's `label`. */
const isRepeatedMarker = (node: ChildNode, label: string): boolean => {
  const marker = isElement(node) ? parseMarker(node) : undefined;
  return (
    marker !== undefined &&
    (marker === label ||
      (label === "" && /^sup |num|mark|tag/.test(`${node.nodeName} ${getAttribute(node as Element, "class")}`)))
  );
};

/** Removes the number with which a note starts. */
function removeRepeatedMarkers(note: Element, label: string): void {
  let parent = note;
  for (let first = findFirstChild(parent); first && isElement(first); first = findFirstChild(parent)) {
    if (isRepeatedMarker(first, label))
      setChildren(
        parent,
        parent.childNodes.filter((node) => node !== first),
      );
    else parent = first;
  }
}

const findFirstChild = (parent: Element) => parent.childNodes.find((node) => getText(node).trim());
