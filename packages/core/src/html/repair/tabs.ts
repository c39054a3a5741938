import type { ElementIndex } from "../element-index.js";
import {
  BLOCK_TAGS,
  collapseWhitespace,
  createElement,
  type Element,
  findElement,
  getAttribute,
  getChildElements,
  getClassAndId,
  getHeadingLevel,
  getParent,
  getText,
  isElement,
  setChildren,
} from "../tree.js";

/** A tab with more text than this is a card with its own content. */
const MAX_LABEL_LENGTH = 100;
/** Bounds the sibling search for each tab row. */
const MAX_SIBLINGS = 400;
const PANEL_NAME = /tab[-_]*(?:pan|content)|\bpanel?\b/i;

/** Moves each tab's label to the top of its panel, since a row of labels does not identify the panels in Markdown. */
export function insertTabLabels(elementIndex: ElementIndex, dropped: ReadonlySet<Element>): void {
  const isShown = (element: Element | undefined): boolean =>
    !element || (!dropped.has(element) && isShown(getParent(element)));
  const tabs = new Map<Element, Element | undefined>([
    ...findSelfLabelledPanels(elementIndex),
    ...matchUnmarkedTabs(elementIndex),
    ...matchMarkedTabs(elementIndex),
  ]);
  for (const [panel, tab] of tabs) {
    if (!isShown(tab) || !isShown(panel) || (!findElement(panel, () => true) && !getText(panel).trim())) continue;
    const label = collapseWhitespace(tab ? getText(tab) : (getLabelAttribute(panel) ?? ""));
    if (!label || label.length > MAX_LABEL_LENGTH) continue;
    if (tab) setChildren(tab, []);
    if (
      collapseWhitespace(getText(panel)).startsWith(label) &&
      findElement(panel, (inner) => getHeadingLevel(inner.tagName) > 0)
    )
      continue;
    setChildren(panel, [createElement("p", [createElement("strong", [label])]), ...panel.childNodes]);
  }
}

/** Maps each panel to its tab, using roles and id references. */
function matchMarkedTabs({ tabParts, byId }: ElementIndex): Map<Element, Element> {
  const labels = new Map<Element, Element>();
  const tabs = new Set(tabParts.filter(({ isTab }) => isTab).map(({ element }) => element));
  const resolveReference = (element: Element, name: string) =>
    byId.get(getAttribute(element, name)?.replace(/^#/, "") ?? " ");
  for (const { element, isTab } of tabParts) {
    const tab = isTab ? element : resolveReference(element, "aria-labelledby");
    const panel = isTab
      ? (resolveReference(element, "aria-controls") ??
        resolveReference(element, "data-bs-target") ??
        resolveReference(element, "href"))
      : element;
    // An accordion header already precedes its panel, and may be a heading.
    if (tab && panel && !labels.has(panel) && isInRow(tab) && tabs.delete(tab)) labels.set(panel, tab);
  }

  // Without ids, a row of tabs pairs in order with the sibling panels that follow it.
  const rows = new Map<Element | undefined, Element[]>();
  let row: Element[] = [];
  for (const { element, isTab } of tabParts) {
    const parent = getParent(element);
    if (isTab) {
      if (!tabs.has(element) || !isInRow(element)) continue;
      if (row[0] && getTabRow(row[0]) !== getTabRow(element)) row = [];
      row.push(element);
    } else if (!labels.has(element)) {
      if (row.length > 0) rows.set(parent, row.splice(0).reverse());
      const tab = rows.get(parent)?.pop();
      if (tab) labels.set(element, tab);
    }
  }
  return labels;
}

const getLabelAttribute = (panel: Element) => getAttribute(panel, "data-title") ?? getAttribute(panel, "data-label");

/** Panels with a label attribute, from which a script would build the tab row. */
function findSelfLabelledPanels({ tabParts, tabRows }: ElementIndex): [panel: Element, tab: undefined][] {
  const panels = tabParts.filter(({ isTab }) => !isTab).map(({ element }) => element);
  const containers = tabRows.filter(
    (container) =>
      getLabelAttribute(container) && getChildElements(container).some(({ tagName }) => BLOCK_TAGS.has(tagName)),
  );
  return [...panels.filter(getLabelAttribute), ...containers].map((panel) => [panel, undefined]);
}

/** Matches tabs without roles: a row of controls followed by as many panels, as siblings or in one container. */
function matchUnmarkedTabs({ tabRows }: ElementIndex): [panel: Element, tab: Element][] {
  return tabRows.flatMap((row) => {
    const tabs = getChildElements(row).filter(({ tagName }) => tagName !== "input");
    const siblings = row.parentNode?.childNodes ?? [];
    if (tabs.length < 2 || siblings.length > MAX_SIBLINGS || !tabs.every(isTabControl)) return [];
    const after = siblings.slice(siblings.indexOf(row) + 1).filter(isElement);
    const end = after.findIndex((element) => !PANEL_NAME.test(getClassAndId(element)));
    const panels = [end < 0 ? after : after.slice(0, end), getChildElements(after[0])].find(
      (group) => group.length === tabs.length && group.every(isContainer) && group.some(isPanel),
    );
    return panels?.map((panel, i): [Element, Element] => [panel, tabs[i] as Element]) ?? [];
  });
}

const isContainer = ({ tagName }: Element) => tagName === "div" || tagName === "section" || tagName === "pre";
const isPanel = (element: Element) =>
  PANEL_NAME.test(getClassAndId(element)) || /\bactive\b/.test(getClassAndId(element));
const isPageLink = (element: Element) => !(getAttribute(element, "href") ?? "#").startsWith("#");
const isTabControl = (tab: Element) =>
  /^(?:button|label|li|a)$/.test(tab.tagName) && !isPageLink(tab) && !findElement(tab, isPageLink);

function getTabRow(tab: Element): Element | undefined {
  const parent = getParent(tab);
  return parent?.tagName === "li" ? getParent(parent) : parent;
}

function isInRow(tab: Element): boolean {
  const row = getTabRow(tab);
  return getHeadingLevel(tab.tagName) === 0 && getHeadingLevel(row?.tagName ?? "") === 0;
}
