import { INLINE_NOTE_ATTRIBUTE } from "../html/repair/inline-notes.js";
import {
  BLOCK_TAGS,
  collapseWhitespace,
  type Element,
  findElement,
  getAttribute,
  getClassAndId,
  getHeadingLevel,
  getParent,
  getText,
  isElement,
  isLeadingChild,
} from "../html/tree.js";
import { getSamePageFragment } from "./url.js";

const DECLARED_MARKER = /noteref|footnote|\bfn-?ref/i;
const MARKER_TEXT = /^[[(]?\s*((?:\p{L}{1,8} ?)?\d{1,4}|[a-z]{1,2}|[*†‡§]{1,3})\s*[\])]?$/iu;
const BACKLINK = /back-?(?:ref|link)|reversefootnote|footnote-(?:back|return|number)|^label$/;

interface AnchorIndex {
  targets: Map<string, Element>;
  order: Map<Element, number>;
}

/** Matches footnote markers in the selected content to their definitions, which may be outside the selection. */
export class FootnoteResolver {
  /** Labels of the definitions that have a marker and have not been passed to `takeLabel`. */
  readonly pending: Map<Element, string> = new Map();
  readonly #labels = new Map<Element, string | undefined>();
  readonly #used = new Set<string>();
  readonly #markers = new Set<Element>();
  #index: AnchorIndex | undefined;

  constructor(private readonly baseUrl: string | undefined) {}

  /** Returns the footnote's label if `link` is a marker. An inline note is its own marker on the first call. */
  registerMarker(link: Element): string | undefined {
    if (link.tagName !== "a") {
      const text = getAttribute(link, INLINE_NOTE_ATTRIBUTE);
      return text === undefined || this.#labels.has(link) ? undefined : this.#assignLabel(link, link, text);
    }
    const id = getSamePageFragment(getAttribute(link, "href"), this.baseUrl);
    const text = id && parseMarkerText(link);
    if (!text) return undefined;
    this.#index ??= indexAnchors(link);
    const { targets, order } = this.#index;
    const target = targets.get(id);
    if (!target) return undefined;
    // A link to an earlier element that is not a known definition is a backlink.
    if (!this.#labels.has(target) && (order.get(target) ?? 0) > (order.get(link) ?? 0))
      this.#registerDefinition(target, text, link);
    const label = this.#labels.get(target);
    if (label) this.#markers.add(link).add(getParent(link) ?? link);
    return label;
  }

  /** Returns the label on the first call for a definition, and undefined afterwards. */
  takeLabel(element: Element): string | undefined {
    const label = this.pending.get(element);
    if (label) this.pending.delete(element);
    return label;
  }

  isLinkToMarker(link: Element): boolean {
    const target = this.#index?.targets.get(getSamePageFragment(getAttribute(link, "href"), this.baseUrl) ?? "");
    return target !== undefined && !BLOCK_TAGS.has(target.tagName) && this.#markers.has(target);
  }

  #registerDefinition(target: Element, text: string, marker: Element): void {
    const definition = findDefinition(target);
    if (!definition || this.pending.has(definition) || findElement(definition, (element) => element === marker)) {
      this.#labels.set(target, undefined);
      return;
    }
    this.#assignLabel(target, definition, text);
  }

  #assignLabel(target: Element, definition: Element, text: string): string {
    let label = text.toLowerCase().replace(" ", "-");
    for (let n = this.#used.size + 1; !/^[\w-]+$/.test(label) || this.#used.has(label); n++) label = `n${n}`;
    this.#used.add(label);
    this.#labels.set(target, label);
    this.pending.set(definition, label);
    return label;
  }
}

/** Whether `element`, inside a definition, is a backlink or repeats the footnote's number. */
export function isBacklink(element: Element, footnotes: FootnoteResolver): boolean {
  return (
    BACKLINK.test(getAttribute(element, "class") ?? "") ||
    (element.tagName === "a" && footnotes.isLinkToMarker(element))
  );
}

function parseMarkerText(link: Element): string | undefined {
  const text = collapseWhitespace(getText(link));
  const label = MARKER_TEXT.exec(text)?.[1];
  if (!label) return undefined;
  const isSuperscript = getParent(link)?.tagName === "sup" || findElement(link, (element) => element.tagName === "sup");
  return isSuperscript ||
    text.startsWith("[") ||
    link.attrs.some(({ name, value }) => DECLARED_MARKER.test(name + value))
    ? label
    : undefined;
}

/** Returns `target` if it is a block, or else the block that starts with it. */
function findDefinition(target: Element): Element | undefined {
  let definition = target;
  while (!BLOCK_TAGS.has(definition.tagName)) {
    const parent = getParent(definition);
    if (!parent || !isLeadingChild(definition)) return undefined;
    definition = parent;
  }
  if (!/^(?:li|p|div|aside|dd|table)$/.test(definition.tagName)) return undefined;
  // A superscript comment count also links to a <div>.
  if (
    definition.tagName === "div" &&
    !/note|fn|ftn|edn|ref|cit/i.test(getClassAndId(definition) + getAnchorName(target))
  )
    return undefined;
  if (findElement(definition, (element) => getHeadingLevel(element.tagName) > 0)) return undefined;
  const isOtherAnchor = (element: Element) =>
    element !== target && element.tagName === target.tagName && getAnchorName(element) !== undefined;
  // Several footnotes in one paragraph cannot be separated.
  if (definition !== target && findElement(definition, isOtherAnchor)) return undefined;
  return /\p{L}/u.test(getText(definition)) ? definition : undefined;
}

const getAnchorName = (element: Element) =>
  getAttribute(element, "id") ?? (element.tagName === "a" ? getAttribute(element, "name") : undefined);

function indexAnchors(descendant: Element): AnchorIndex {
  let root = descendant;
  for (let ancestor = getParent(root); ancestor; ancestor = getParent(ancestor)) root = ancestor;
  const index: AnchorIndex = { targets: new Map(), order: new Map() };
  const visitElement = (element: Element) => {
    const name = getAnchorName(element);
    if (name && !index.targets.has(name)) index.targets.set(name, element);
    if (name || element.tagName === "a") index.order.set(element, index.order.size);
    for (const child of element.childNodes) if (isElement(child)) visitElement(child);
  };
  visitElement(root);
  return index;
}
