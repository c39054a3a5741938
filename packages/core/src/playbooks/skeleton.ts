import { type Element, getAttribute, isElement, isText } from "../html/tree.js";
import { truncateText } from "../structured/truncate-text.js";

export interface SkeletonNode {
  tag: string;
  id?: string;
  class?: string[];
  role?: string;
  testId?: string;
  aria?: string;
  /** The first 60 characters of the element's direct text. */
  text?: string;
  interactive: boolean;
  children?: SkeletonNode[];
}

export interface DomSkeleton {
  root: SkeletonNode;
  stats: { nodeCount: number; maxDepth: number; interactiveCount: number };
}

const INTERACTIVE = /^(a|button|input|select|textarea|summary)$/;
const LANDMARK = /^(main|article|nav|header|footer|aside|navigation|banner|contentinfo|complementary|search)$/;
const MAX_ANCHORS = 32;
/** Siblings with the same tag and class beyond this count are omitted. */
const MAX_SIMILAR_SIBLINGS = 5;

/** Outlines the visible page. Beyond `maxNodes` elements, it keeps those with the most text. */
export function buildSkeleton(body: Element, maxNodes: number) {
  const entries: { element: Element; length: number; depth: number }[] = [];
  const landmarks = new Set<string>();
  const dataTestIds = new Set<string>();
  const measureElement = (element: Element, depth: number, isListed: boolean): number => {
    const entry = { element, length: 0, depth };
    if (isListed) entries.push(entry);
    const [role = "", testId] = [getAttribute(element, "role"), getAttribute(element, "data-testid")];
    if (LANDMARK.test(element.tagName)) landmarks.add(element.tagName);
    else if (LANDMARK.test(role)) landmarks.add(`[role="${role}"]`);
    if (testId && dataTestIds.size < MAX_ANCHORS) dataTestIds.add(truncateText(testId, 80));
    const siblingCounts = new Map<string, number>();
    for (const child of element.childNodes) {
      if (isText(child)) entry.length += child.value.trim().length;
      if (!isElement(child)) continue;
      const kind = `${child.tagName} ${getAttribute(child, "class")}`;
      const nth = (siblingCounts.get(kind) ?? 0) + 1;
      siblingCounts.set(kind, nth);
      // `div` wrappers without a class are not repeated items, so all are listed.
      entry.length += measureElement(
        child,
        depth + 1,
        isListed && (nth <= MAX_SIMILAR_SIBLINGS || kind === "div undefined"),
      );
    }
    return entry.length;
  };
  measureElement(body, 0, true);

  // The sort is stable and a parent has at least its child's text, so every included element's parent is included.
  const included = entries.sort((a, b) => b.length - a.length).slice(0, maxNodes);
  const stats = {
    nodeCount: included.length,
    maxDepth: Math.max(...included.map(({ depth }) => depth)),
    interactiveCount: included.filter(({ element }) => INTERACTIVE.test(element.tagName)).length,
  };
  const domSkeleton: DomSkeleton = { root: buildNode(body, new Set(included.map(({ element }) => element))), stats };
  return { domSkeleton, landmarks: [...landmarks], dataTestIds: [...dataTestIds] };
}

function buildNode(element: Element, included: ReadonlySet<Element>): SkeletonNode {
  const readAttribute = (name: string) => truncateText(getAttribute(element, name) ?? "", 80);
  const directText = element.childNodes.flatMap((child) => (isText(child) ? child.value : [])).join(" ");
  const children = element.childNodes.filter(isElement).filter((child) => included.has(child));
  const optional = {
    id: readAttribute("id"),
    class: readAttribute("class").match(/(?<!\S)[^\s…]+(?!\S)/g) ?? [],
    role: readAttribute("role"),
    testId: readAttribute("data-testid"),
    aria: readAttribute("aria-label"),
    text: truncateText(directText, 60),
  };
  return {
    tag: element.tagName,
    ...Object.fromEntries(Object.entries(optional).filter(([, value]) => value.length > 0)),
    interactive: INTERACTIVE.test(element.tagName),
    ...(children.length > 0 && { children: children.map((child) => buildNode(child, included)) }),
  };
}
