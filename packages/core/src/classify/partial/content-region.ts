import {
  type ChildNode,
  type Element,
  getAttribute,
  getClassAndId,
  getParent,
  getText,
  isElement,
} from "../../html/tree.js";

/** Bounds the sibling search, so that a page with many controls takes linear time. */
const MAX_VISITED_NODES = 400;
const SECONDARY_TAGS = new Set(["aside", "dialog"]);
const SECONDARY_NAME =
  /(?:^|[\s_-])(?:carousel|slider|slideshow|swiper|slick|splide|glide|owl|flickity|lightbox|calendar|datepicker|modal|related|recommend\w*|testimonials?|similar|suggest\w*|popular|trending|reviews|comments|instagram|sidebar|minicart|facets?)(?:$|[\s_-])/i;

export const countCharacters = (node: ChildNode): number => getText(node).replace(/\s+/g, "").length;

export function listPreviousSiblings(element: Element): ChildNode[] {
  const siblings = getParent(element)?.childNodes ?? [];
  return siblings.slice(0, Math.max(0, siblings.indexOf(element)));
}

/** Answers where an element is relative to the selected content. It indexes the selection on first use. */
export class ContentRegion {
  #selected?: Set<ChildNode>;
  #sizes?: Map<ChildNode, number>;

  constructor(
    private readonly body: Element,
    private readonly nodes: readonly ChildNode[],
  ) {}

  /** The number of selected characters in each selected node and each of its ancestors. */
  get #selectedSizes(): Map<ChildNode, number> {
    if (this.#sizes) return this.#sizes;
    this.#sizes = new Map();
    for (const node of this.nodes) {
      const size = countCharacters(node);
      for (let current: ChildNode | undefined = node; current; current = getParent(current))
        this.#sizes.set(current, (this.#sizes.get(current) ?? 0) + size);
    }
    return this.#sizes;
  }

  get characterCount(): number {
    return this.#selectedSizes.get(this.body) ?? 0;
  }

  isSelected(node: ChildNode): boolean {
    this.#selected ??= new Set(this.nodes);
    for (let current: ChildNode | undefined = node; current; current = getParent(current))
      if (this.#selected.has(current)) return true;
    return false;
  }

  /** The share of the content that is inside `node`, from 0 to 1. */
  getShare(node: ChildNode): number {
    const size = this.#selectedSizes.get(node) ?? (this.isSelected(node) ? countCharacters(node) : 0);
    return size / Math.max(1, this.characterCount);
  }

  /** The share of the content that is before `element` in document order. */
  getPrecedingShare(element: Element): number {
    const parent = getParent(element);
    if (!parent || element === this.body) return 0;
    return listPreviousSiblings(element).reduce(
      (sum, node) => sum + this.getShare(node),
      this.getPrecedingShare(parent),
    );
  }

  /** Whether repair kept `element`, and so a browser displays it. */
  isVisible(element: Element): boolean {
    if (element === this.body) return true;
    const parent = getParent(element);
    return parent !== undefined && this.isVisible(parent) && parent.childNodes.includes(element);
  }

  /** Whether `element` is in a sidebar, a carousel or a similar widget that has under half of the content. */
  isInWidget(element: Element): boolean {
    for (let current: Element | undefined = element; current && current !== this.body; current = getParent(current)) {
      const isWidget =
        SECONDARY_TAGS.has(current.tagName) ||
        SECONDARY_NAME.test(getClassAndId(current).replace(/(?<=[a-z])(?=[A-Z])/g, "-")) ||
        getAttribute(current, "aria-roledescription") === "carousel";
      if (isWidget) return this.getShare(current) < 0.5;
    }
    return false;
  }

  /** The number of unselected characters between `element` and the nearest content in `direction`, or infinity. */
  measureGap(element: Element, direction: "before" | "after"): number {
    const step = direction === "before" ? -1 : 1;
    let gap = 0;
    let visitedCount = 0;
    const scanToContent = (siblings: readonly ChildNode[], start: number): boolean => {
      for (let i = start; siblings[i] && visitedCount++ < MAX_VISITED_NODES; i += step) {
        const node = siblings[i] as ChildNode;
        if (this.getShare(node) === 0) gap += countCharacters(node);
        else if (!isElement(node) || this.isSelected(node)) return true;
        else return scanToContent(node.childNodes, step < 0 ? node.childNodes.length - 1 : 0);
      }
      return false;
    };
    for (let current = element, parent = getParent(current); parent && current !== this.body;) {
      if (scanToContent(parent.childNodes, parent.childNodes.indexOf(current) + step)) return gap;
      [current, parent] = [parent, getParent(parent)];
    }
    return Number.POSITIVE_INFINITY;
  }

  /** Whether `element` is outside widgets, with at most `maxGap` unselected characters between it and the content. */
  isAdjacent(element: Element, maxGap: number): boolean {
    const isNear =
      this.isSelected(element) ||
      this.measureGap(element, "before") <= maxGap ||
      (this.measureGap(element, "after") <= maxGap && this.getPrecedingShare(element) < 0.5);
    return isNear && !this.isInWidget(element);
  }
}
