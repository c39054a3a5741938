import type { PartialEntry } from "../../document.js";
import { getCssPath } from "../../html/css-path.js";
import type { Page } from "../../html/page.js";
import {
  type Element,
  findElement,
  getAttribute,
  getClassAndId,
  getParent,
  getText,
  isElement,
} from "../../html/tree.js";
import type { ContentRegion } from "./content-region.js";

const MAX_CANDIDATES = 24;
const MAX_GAP = 100;
const MAX_TABLES = 500;
const MAX_SIBLINGS = 400;
/** A longer inline script is a library or a bundle, in which any id may occur. */
const MAX_SCRIPT_LENGTH = 20_000;
const PANEL_TAGS = new Set(["div", "section", "article", "main", "ul", "ol", "dl", "turbo-frame", "include-fragment"]);
const WRITES_CONTENT = /innerHTML|insertAdjacentHTML|replaceChildren|fetch\(|\.(?:html|load|ajax|getJSON)\(/;
/** Ids of containers for advertisements, widgets and status messages. */
const SECONDARY_PANEL =
  /gpt|taboola|outbrain|disqus|comment|review|related|recommend|banner|promo|sponsor|captcha|form|player|video|map|chart|share|social|newsletter|error|message|msg|status|response|output|load(?:er|ing)|spinner|toc|(?<![a-z])ad(?:s|v|vert\w*)?(?![a-z])/i;
const LOADING_TEXT =
  /^(?:(?:loading|fetching|please wait|wird geladen|lädt|chargement|cargando|carregando|caricamento|загрузка|加载中|読み込み中)[\p{L} ,]{0,30}(?:\.{2,3}|…)?)?$/iu;
const NON_TEXT_CONTENT = /^(?:img|picture|video|audio|iframe|canvas|object|embed|input|select|textarea)$/;
/** Tabs that hold no part of the document. */
const SECONDARY_TAB =
  /^$|review|comment|question|q ?& ?a|rating|related|similar|preview|demo|video|photo|gallery|map|log ?in|sign|register/i;

/** Whether `element` has no content, or only a loading message. */
const isPlaceholder = (element: Element) =>
  !findElement(element, ({ tagName }) => NON_TEXT_CONTENT.test(tagName)) && LOADING_TEXT.test(getText(element).trim());

/** Finds the tables and panels in the content that a script has yet to fill. */
export function findUnloadedContent(page: Page, region: ContentRegion, rendered: boolean | undefined): PartialEntry[] {
  if (!rendered && page.scripts.length === 0) return [];
  const { tags, busyElements, byId } = page.elementIndex;
  const isInContent = (element: Element) => region.isVisible(element) && region.isAdjacent(element, MAX_GAP);
  const placeholders = [
    ...tags.table.slice(0, MAX_TABLES).filter((table) => isUnfilledTable(table, rendered)),
    ...busyElements
      .slice(0, MAX_CANDIDATES)
      .filter((element) => PANEL_TAGS.has(element.tagName) && isPlaceholder(element)),
    ...findUnfilledPanels(byId, rendered ? [] : page.scripts),
  ];
  const hasPlaceholder = placeholders.slice(0, MAX_CANDIDATES).some(isInContent);
  const tabs = findUnloadedTabs(page).filter(isInContent);
  return [
    ...(hasPlaceholder ? [{ reason: "unloaded_content" as const }] : []),
    ...tabs.map((tab) => ({ reason: "unloaded_content" as const, selector: getCssPath(tab) })),
  ];
}

/** After rendering, a table without rows is an empty one, unless it still has a loading message. */
function isUnfilledTable(table: Element, rendered: boolean | undefined): boolean {
  const sections = table.childNodes.filter(isElement);
  const bodies = sections.filter(({ tagName }) => tagName === "tbody");
  const rows = bodies.flatMap((body) => body.childNodes.filter(isElement));
  if (rows.length > 2 || getAttribute(table, "role") === "presentation") return false;
  const dataRows = rows.filter((row) => !findElement(row, ({ tagName }) => tagName === "th"));
  if (!dataRows.every(isPlaceholder) || rows.length - dataRows.length > 1) return false;
  if (dataRows.some((row) => getText(row).trim())) return true;
  // A header row with data cells is a complete table of one row.
  if (rendered || rows.some((row) => findElement(row, ({ tagName }) => tagName === "td"))) return false;
  const hasHeader = findElement(table, (cell) => cell.tagName === "th" && getText(cell).trim() !== "") !== undefined;
  // A script needs an id to find a table without a header.
  return (hasHeader || getAttribute(table, "id") !== undefined) && !hasSiblingRows(table);
}

/** Whether the table is only the header or the spacer of an adjacent one. */
function hasSiblingRows(table: Element): boolean {
  const wrapper = getParent(table) ?? table;
  const isSplit = /head|sticky|fixed/i.test(getClassAndId(table) + getClassAndId(wrapper));
  const index = wrapper.childNodes.indexOf(table);
  const next = wrapper.childNodes.slice(index + 1, index + 4).find(isElement);
  const container = isSplit ? getParent(wrapper) : next?.tagName === "table" ? next : undefined;
  return container !== undefined && findElement(container, ({ tagName }) => tagName === "td") !== undefined;
}

/** Finds the containers that have only a loading message, or that are empty and that an inline script writes to. */
function findUnfilledPanels(byId: ReadonlyMap<string, Element>, scripts: readonly Element[]): Element[] {
  const panels: Element[] = [];
  let candidateCount = 0;
  let writers: string[] | undefined;
  for (const [id, element] of byId) {
    if (element.childNodes.length > 3 || !PANEL_TAGS.has(element.tagName)) continue;
    const text = getLeafText(element);
    if (text === undefined || !LOADING_TEXT.test(text) || SECONDARY_PANEL.test(id)) continue;
    // Turbo and similar libraries fill the element from its `src`.
    const hasSource = getAttribute(element, "src") !== undefined;
    if (text === "" && !hasSource && !followsText(element)) continue;
    writers ??= scripts.map(getText).filter((code) => code.length < MAX_SCRIPT_LENGTH && WRITES_CONTENT.test(code));
    const references = [`"${id}"`, `'${id}'`, `#${id}`, `${id}.in`, `${id}.append`];
    if (text !== "" || hasSource || writers.some((code) => references.some((reference) => code.includes(reference))))
      panels.push(element);
    if (++candidateCount === MAX_CANDIDATES) break;
  }
  return panels;
}

/** The text of a container that has at most one paragraph or span, and undefined for any other. */
function getLeafText(element: Element): string | undefined {
  const [child, sibling] = element.childNodes.filter(isElement);
  const isLeaf = !child || (!sibling && /^(?:p|span|li|em)$/.test(child.tagName) && child.childNodes.length === 1);
  return isLeaf && !(child && findElement(child, () => true)) ? getText(element).trim() : undefined;
}

function followsText(element: Element): boolean {
  const siblings = getParent(element)?.childNodes ?? [];
  const index = siblings.length > MAX_SIBLINGS ? 0 : siblings.indexOf(element);
  return /^(?:p|h[1-6])$/.test(siblings.slice(Math.max(0, index - 3), index).findLast(isElement)?.tagName ?? "");
}

/** The tabs whose panel is empty. A tab that links to another page is navigation. */
function findUnloadedTabs({ elementIndex: { tabParts, byId } }: Page): Element[] {
  const tabs = tabParts.filter(({ isTab }) => isTab).slice(0, 4 * MAX_CANDIDATES);
  return tabs
    .map(({ element }) => element)
    .filter((tab) => {
      const href = getAttribute(tab, "href") ?? "#";
      const reference = getAttribute(tab, "aria-controls") ?? getAttribute(tab, "data-bs-target") ?? href;
      const panel = byId.get(reference.replace(/^#/, ""));
      const isInactive = getAttribute(tab, "aria-selected") !== "true";
      return (
        panel && href.startsWith("#") && isInactive && isPlaceholder(panel) && !SECONDARY_TAB.test(getText(tab).trim())
      );
    })
    .slice(0, MAX_CANDIDATES);
}
