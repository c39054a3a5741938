import type { DomElement, PageHelpers } from "./dom.js";

export interface TabState {
  /** The label and its occurrence, which unlike an index stays the same when a panel adds tabs. */
  key: string;
  isLoaded: boolean;
  isSafe: boolean;
}

/** Lists the tabs of the content, and clicks the one with `activatedKey`. */
export function visitTabs(helpers: PageHelpers, activatedKey?: string): TabState[] {
  const { queryRendered, getLabel, isSafeControl, dispatchClick } = helpers;
  const panels = queryRendered("[role=tabpanel]");
  const tabs = queryRendered("[role=tab], [data-toggle=tab], [data-bs-toggle=tab]").filter(
    (tab) =>
      tab.checkVisibility({ visibilityProperty: true }) &&
      // The dots of a carousel are often tabs.
      /\p{L}|\d{3}/u.test(tab.textContent ?? "") &&
      !tab.closest(":disabled, [aria-disabled=true], aside, dialog, [role=dialog], body > header, body > footer"),
  );
  const findPanel = (tab: DomElement) => {
    const id =
      tab.getAttribute("aria-controls") ?? (tab.getAttribute("data-bs-target") ?? tab.getAttribute("href"))?.slice(1);
    const isLabelled = (panel: DomElement) => panel.getAttribute("aria-labelledby") === (tab.getAttribute("id") ?? "");
    return (id && tab.getRootNode().getElementById(id)) || panels.find(isLabelled);
  };
  const hasContent = (panel: DomElement) =>
    !/^\W*(loading\W*)?$/i.test(panel.textContent ?? "") ||
    panel.querySelector("img, video, iframe, canvas, input") !== null;
  const isSelected = (tab: DomElement) => tab.getAttribute("aria-selected") === "true";
  const selectedPanels = new Set(tabs.filter(isSelected).map(findPanel));
  const hasUnmountedPanels = panels.length > 0 && panels.filter(hasContent).length < tabs.length;

  const labelCounts = new Map<string, number>();
  return tabs.map((tab) => {
    const label = getLabel(tab);
    labelCounts.set(label, (labelCounts.get(label) ?? 0) + 1);
    const key = `${labelCounts.get(label)} ${label}`;
    const panel = findPanel(tab);
    const isLoaded = isSelected(tab) || (panel ? hasContent(panel) && !selectedPanels.has(panel) : !hasUnmountedPanels);
    const isSafe = isSafeControl(tab);
    if (key === activatedKey && isSafe) dispatchClick(tab);
    return { key, isLoaded, isSafe };
  });
}
