import { createLimitError } from "../../failure.js";
import { createPageArray, truncateArray } from "../arrays.js";
import type { ElementIndex } from "../element-index.js";
import { mayContainInvisible, stripInvisible } from "../invisible.js";
import { parseHtml } from "../parse/parse.js";
import {
  type ChildNode,
  type Element,
  findElement,
  getAttribute,
  getChildrenOrContent,
  isElement,
  isGenericTag,
  isIndentation,
  isText,
  setAttribute,
  setChildren,
  type TextNode,
} from "../tree.js";
import { removeCodeToolbar } from "./code-toolbar.js";
import { readDiagramLabels } from "./diagrams.js";
import { findHints, Hint } from "./hints.js";
import { readIconText } from "./icons.js";
import { createImageFromWrapper, ImageResolver, isSource } from "./images.js";
import { classifyPopup, extractAttributeNote } from "./inline-notes.js";
import { splitDollarMath, usesDollarMath } from "./math/dollar-math.js";
import { toMathElement } from "./math/formula.js";
import { assignSlots, isShadowRoot, type Slots, takeSlottedNodes } from "./shadow-dom.js";
import { mayContainShortcode, ShortcodeStripper } from "./shortcodes.js";
import { findFallbackEnd, findStreamedSegments } from "./streaming.js";
import { STRUCK_ATTRIBUTE } from "./strikethrough.js";
import { decodeEmailAddress, isDarkVariant, isVisualDuplicate, renameElement, restoreTable } from "./substitutes.js";
import { insertTabLabels } from "./tabs.js";
import { VisibilityClassifier } from "./visibility.js";

const NON_RENDERED_TAGS = new Set(
  "script style template link meta title base datalist noembed noframes param".split(" "),
);
/** Slots and streamed segments can make a tree deeper than the parser's limit. */
const MAX_DEPTH = 400;

/** The children of these elements are fallback content, shown only by browsers that do not support them. */
const hasFallbackContent = (tagName: string) =>
  tagName === "iframe" || tagName === "video" || tagName === "audio" || tagName === "canvas";

const parseFragment = (html: string) =>
  findElement(parseHtml(html), ({ tagName }) => tagName === "body")?.childNodes ?? [];

interface PageSource {
  html: string;
  /** The page was parsed with scripting disabled, so `<noscript>` contains elements. */
  scriptless: boolean;
}

/** Reduces `body` to the content that is visible or revealed by a click, in rendered order. */
export function repairTree(body: Element, elementIndex: ElementIndex, source: PageSource): void {
  const repairer = new TreeRepairer(body, elementIndex, source);
  repairer.rebuildChildren(body, undefined, 0);
  for (const table of repairer.tables) restoreTable(table);
  insertTabLabels(elementIndex, repairer.dropped);
  for (const pre of repairer.codeBlocks) removeCodeToolbar(pre);
}

class TreeRepairer {
  readonly dropped = new Set<Element>();
  readonly tables: Element[] = [];
  readonly codeBlocks: Element[] = [];
  private readonly images = new ImageResolver();
  readonly byId: ElementIndex["byId"];
  readonly isHidden = (element: Element) => this.visibility.findHidingMethod(element) !== undefined;
  private readonly shortcodes: ShortcodeStripper;
  private readonly visibility: VisibilityClassifier;
  private readonly segments: Map<Element, Element>;
  private readonly streamed: Set<Element>;
  private readonly hasDollarMath: boolean;
  private readonly hasShadows: boolean;
  private readonly hasInvisible: boolean;
  private readonly scriptless: boolean;
  /** A shared stack of the kept children of all elements being rebuilt. Most keep every child and need no new array. */
  private readonly kept = createPageArray<ChildNode>();

  constructor(body: Element, elementIndex: ElementIndex, { html, scriptless }: PageSource) {
    this.byId = elementIndex.byId;
    this.shortcodes = new ShortcodeStripper(html, elementIndex.tags);
    this.visibility = new VisibilityClassifier(body, elementIndex);
    this.segments = findStreamedSegments(elementIndex);
    this.streamed = new Set(this.segments.values());
    this.hasDollarMath = usesDollarMath(elementIndex.tags);
    this.hasShadows = elementIndex.tags.template.some(isShadowRoot);
    this.hasInvisible = mayContainInvisible(html);
    this.scriptless = scriptless;
  }

  rebuildChildren(element: Element, slots: Slots | undefined, depth: number, inheritedHints = 0): void {
    const { kept } = this;
    const { childNodes } = element;
    if (childNodes.length === 0) return;
    const shadow = this.hasShadows ? childNodes.find(isShadowRoot) : undefined;
    const first = kept.length;
    this.collectVisibleNodes(
      shadow ? getChildrenOrContent(shadow) : childNodes,
      shadow ? assignSlots(element, slots) : slots,
      depth,
      inheritedHints,
    );
    if (hasFallbackContent(element.tagName)) setChildren(element, kept.splice(first).filter(isSource));
    else if (!hasSuffix(kept, first, childNodes)) setChildren(element, kept.splice(first));
    truncateArray(kept, first);
  }

  private collectVisibleNodes(
    nodes: readonly ChildNode[],
    slots: Slots | undefined,
    depth: number,
    inheritedHints = 0,
  ): void {
    if (depth > MAX_DEPTH) throw createLimitError("depth", MAX_DEPTH, "levels of nested slots and streamed segments");
    const hasSegments = this.segments.size > 0;
    const first = this.kept.length;
    let previous: Element | undefined;
    for (let i = 0; i < nodes.length; i++) {
      const node = nodes[i] as ChildNode;
      if (isText(node)) {
        if (isIndentation(node)) this.kept.push(node);
        else this.collectText(node);
        continue;
      }
      if (!isElement(node) || (hasSegments && this.streamed.has(node))) continue;
      const segment = hasSegments && this.segments.get(node);
      if (segment) {
        this.collectVisibleNodes(segment.childNodes, slots, depth + 1);
        i = findFallbackEnd(nodes, i);
      } else if (slots && node.tagName === "slot") {
        const slotted = takeSlottedNodes(node, slots);
        this.collectVisibleNodes(slotted ?? node.childNodes, slotted ? slots.outer : slots, depth + 1);
      } else {
        const hints = findHints(node, this.visibility.stylesheet);
        const isPlain = hints === 0 && (isGenericTag(node.tagName) || node.tagName === "a");
        if (isPlain && !(inheritedHints & Hint.popup) && !this.hasInvisible) {
          this.rebuildChildren(node, slots, depth + 1, 0);
          this.kept.push(node);
          previous = node;
          continue;
        }
        // The class of a wrapper may be all that identifies a note.
        const popup =
          (hints | inheritedHints) & Hint.popup ? classifyPopup(node, { nodes: this.kept, first }, this) : undefined;
        if (popup === "note") revealElement(node);
        const repaired = popup
          ? popup === "note"
            ? node
            : undefined
          : this.repairElement(node, hints, previous, findNextElement(nodes, i));
        if (repaired && (repaired === node || hints & Hint.popup))
          this.rebuildChildren(repaired, slots, depth + 1, hints);
        if (repaired) this.kept.push(repaired);
        else this.dropped.add(node);
        previous = repaired;
      }
    }
  }

  private collectText(node: TextNode): void {
    if (this.hasInvisible) node.value = stripInvisible(node.value);
    if (mayContainShortcode(node.value)) this.shortcodes.stripShortcodes(node);
    if (this.hasDollarMath) for (const part of splitDollarMath(node)) this.kept.push(part);
    else this.kept.push(node);
  }

  private repairElement(
    element: Element,
    hints: number,
    previous: Element | undefined,
    next: Element | undefined,
  ): Element | undefined {
    const { tagName } = element;
    if (tagName === "svg") return this.repairSvg(element);
    if (NON_RENDERED_TAGS.has(tagName)) return toMathElement(element);
    if (tagName === "noscript" && !this.scriptless) return this.images.extractFallbackImage(element, previous, next);
    if (tagName === "dialog" && getAttribute(element, "open") === undefined) return undefined;
    if (tagName === "input" && getAttribute(element, "type") === "hidden") return undefined;
    const visibility = hints & Hint.styled ? this.visibility.classifyElement(element, previous, next) : "shown";
    if (visibility === "hidden") return undefined;
    if (visibility === "revealed") revealElement(element);
    if (tagName === "noscript") renameElement(element, "div");
    if (tagName === "amp-img") renameElement(element, "img");
    if (element.tagName === "img") this.images.resolveImage(element);
    if (tagName === "pre") this.codeBlocks.push(element);
    if (hints & Hint.styled && this.visibility.stylesheet.isStruckThrough(element))
      setAttribute(element, STRUCK_ATTRIBUTE, "");
    if (this.hasInvisible) for (const attr of element.attrs) attr.value = stripInvisible(attr.value);
    if (hints & Hint.substitute && !this.repairSubstitute(element, previous)) return undefined;
    const formula = toMathElement(element, (hints & Hint.math) !== 0);
    if (formula || hints === 0) return formula ?? element;
    if (hints & Hint.lazyImage) createImageFromWrapper(element);
    const icon = hints & Hint.icon ? readIconText(element) : undefined;
    // The icon may be the cell itself.
    if (icon && element.tagName === "td") setChildren(element, [icon]);
    else if (icon) return icon;
    return (hints & Hint.popup ? extractAttributeNote(element, this, parseFragment) : undefined) ?? element;
  }

  /** Returns false if `element` duplicates `previous`. */
  private repairSubstitute(element: Element, previous: Element | undefined): boolean {
    for (const { name, value } of element.attrs) {
      if (name === "class" || name === "data-theme") {
        if (previous?.tagName === element.tagName && value.includes("dark") && isDarkVariant(element, previous))
          return false;
      } else if (name === "aria-hidden") {
        if (previous && value === "true" && isVisualDuplicate(element, previous)) return false;
      } else if (name === "data-cfemail") decodeEmailAddress(element, value);
      else if (name === "role" && (value === "table" || value === "grid")) this.tables.push(element);
    }
    return true;
  }

  private repairSvg(svg: Element): Element | undefined {
    const text = readDiagramLabels(svg, this.isHidden) ?? readIconText(svg);
    return text && !this.isHidden(svg) ? text : undefined;
  }
}

function hasSuffix(all: readonly ChildNode[], first: number, nodes: readonly ChildNode[]): boolean {
  if (all.length - first !== nodes.length) return false;
  for (let i = 0; i < nodes.length; i++) if (all[first + i] !== nodes[i]) return false;
  return true;
}

/** The first element among the three nodes after `index`. */
function findNextElement(nodes: readonly ChildNode[], index: number): Element | undefined {
  for (let i = index + 1; i < Math.min(nodes.length, index + 4); i++) {
    const node = nodes[i] as ChildNode;
    if (isElement(node)) return node;
  }
  return undefined;
}

/** Removes the hiding attributes, so that later steps treat the element as expanded. */
function revealElement(element: Element): void {
  for (const name of ["hidden", "style", "aria-hidden"]) setAttribute(element, name, undefined);
  setAttribute(element, "data-revealed", "");
}
