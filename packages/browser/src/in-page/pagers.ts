import type { DomElement, PageHelpers, Pager, PagerState } from "./dom.js";

/** Lists the pagers of the content in document order, disabled ones included. */
export function findPagers(helpers: PageHelpers): Pager[] {
  const { queryRendered, getLabel, isSafeControl, NEXT_LABEL, NEXT_ARROW, PAGER_NAME } = helpers;
  const CONTROL =
    "button, a, [role=button], [role=link], input[type=button], [onclick], [class*=load-more i], [class*=loadmore i]";
  /** Too often outside the content to be reported in `partial`, but harmless to click. */
  const MORE_OF_ANY_ITEM = /^(load|show|see|view) (\d+ )?(more|older|earlier)( [\p{L}\d]+){1,3}$/u;
  const PREVIOUS = /^\W*prev(ious)?\b|^[‹<←❮]$/i;
  const CURRENT_PAGE =
    "[aria-current]:not([aria-current=false]), [aria-selected=true], [class*=active i], [class*=current i], [class*=selected i], :disabled, b, strong";
  const WIDGET = /carousel|slider|swiper|slick|slideshow|calendar|datepicker|wizard|stepper|checkout/i;
  const STATUS = /^\D{0,20}\d[\d,.]*(\s*(to|[-–—])\s*\d[\d,.]*)?\s*(of|von|sur|de|из|\/)\s*\d[\d,.]*\D{0,20}$/i;
  /** A container with more text than this holds content as well as controls. */
  const MAX_PAGER_LENGTH = 200;

  const getNames = (element: DomElement) =>
    ["class", "id", "aria-label", "aria-roledescription", "data-testid"]
      .map((name) => element.getAttribute(name))
      .join(" ");
  const getText = (element: DomElement) => (element.textContent ?? "").replace(/\s+/g, " ").trim();
  const listAncestors = (element: DomElement, count: number): DomElement[] =>
    count > 0 && element.parentElement && element.parentElement.localName !== "body"
      ? [element.parentElement, ...listAncestors(element.parentElement, count - 1)]
      : [];
  const isEnabled = (element: DomElement) =>
    element.checkVisibility({ visibilityProperty: true }) &&
    !element.closest(":disabled, [aria-disabled=true], .disabled, .is-disabled, [inert]");
  const normalizeLabel = (control: DomElement) =>
    getLabel(control)
      .toLowerCase()
      .replace(/ \(\d.*\)$/, "")
      .replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu, "");
  const isNext = (control: DomElement) =>
    NEXT_LABEL.test(normalizeLabel(control)) ||
    (NEXT_ARROW.test(getText(control)) && !/last/i.test(getLabel(control))) ||
    (!/[\p{L}\d]/u.test(getLabel(control)) &&
      /next/i.test(`${getNames(control)} ${control.parentElement?.getAttribute("class")}`));
  const findFollowingNumber = (container: DomElement, controls: DomElement[]) => {
    const current = [...container.querySelectorAll(CURRENT_PAGE)].find((element) => /^\d+$/.test(getText(element)));
    return current ? controls.find((control) => getText(control) === String(Number(getText(current)) + 1)) : undefined;
  };
  const findStatusElements = (container: DomElement) => {
    const scope = listAncestors(container, 3).findLast(
      (ancestor, i) => i === 0 || getText(ancestor).length < MAX_PAGER_LENGTH,
    );
    return [...(scope?.querySelectorAll(":scope > *, :scope > * > *") ?? [])].filter(
      (element) => !element.closest("li, tr") && !element.querySelector("li, tr") && STATUS.test(getText(element)),
    );
  };

  const pagers: Pager[] = [];
  const visitedContainers = new Set<DomElement>();
  for (const control of queryRendered(CONTROL)) {
    const label = normalizeLabel(control);
    const isLoadMore =
      label.length < 60 &&
      [helpers.LOAD_MORE_LABEL, helpers.SHOW_MORE_LABEL, MORE_OF_ANY_ITEM].some((pattern) => pattern.test(label));
    if (!isLoadMore && !isNext(control) && !/^\d{1,4}$/.test(label)) continue;
    if (control.querySelector(CONTROL) || control.closest("aside, dialog, [role=dialog], body > header, body > footer"))
      continue;
    const ancestors = listAncestors(control, 5);
    if ([control, ...ancestors.slice(0, 3)].some((element) => WIDGET.test(getNames(element)))) continue;
    if (isLoadMore) {
      if (!isSafeControl(control)) continue;
      pagers.push({
        kind: "load_more",
        isEnabled: isEnabled(control),
        isExplicit: true,
        element: control,
        parts: [control],
      });
      continue;
    }
    const smallAncestors = ancestors.filter(
      (ancestor) => getText(ancestor).length < MAX_PAGER_LENGTH && !ancestor.querySelector("table, h1, h2, h3, p + p"),
    );
    const namedContainer = smallAncestors.findLast((ancestor) => PAGER_NAME.test(getNames(ancestor)));
    const isExplicit =
      namedContainer !== undefined || /\bpage\b/i.test(`${label} ${control.getAttribute("aria-label")}`);
    const container = namedContainer ?? smallAncestors[0] ?? control;
    if (visitedContainers.has(container) || (!namedContainer && !isNext(control))) continue;
    visitedContainers.add(container);
    const siblings = [
      ...((container === control ? control.parentElement : container)?.querySelectorAll(CONTROL) ?? []),
    ];
    const statusElements = findStatusElements(container);
    if (!isExplicit) {
      const contextText = [container, ...statusElements].map(getText).join(" ");
      const preceding = container.previousElementSibling;
      const followsList = preceding && /^(table|ul|ol)$/.test(preceding.localName);
      const hasEvidence =
        followsList || statusElements.length > 0 || siblings.some((sibling) => PREVIOUS.test(getLabel(sibling)));
      if (!hasEvidence || control.closest("form") || /step|question/i.test(contextText)) continue;
    }
    const innermost = siblings.filter((sibling) => !sibling.querySelector(CONTROL));
    // Beside page numbers, "»" often leads to the last page.
    const next = namedContainer
      ? (innermost.find((sibling) => isNext(sibling) && getText(sibling) !== "»") ??
        findFollowingNumber(container, innermost) ??
        innermost.find(isNext))
      : control;
    if (!isSafeControl(next ?? control)) continue;
    const parts = [
      container,
      ...statusElements,
      ...siblings.filter((sibling) => PREVIOUS.test(getLabel(sibling)) && !sibling.getAttribute("href")),
    ];
    pagers.push({
      kind: "next_page",
      isEnabled: !!next && isEnabled(next),
      isExplicit,
      element: next ?? control,
      parts,
    });
  }
  return pagers;
}

export function listPagers(helpers: PageHelpers): PagerState[] {
  return helpers.findPagers(helpers).map(({ kind, isEnabled, isExplicit }) => ({ kind, isEnabled, isExplicit }));
}

export function activatePager(helpers: PageHelpers, index: number): void {
  const pager = helpers.findPagers(helpers)[index];
  if (pager) helpers.dispatchClick(pager.element);
}
