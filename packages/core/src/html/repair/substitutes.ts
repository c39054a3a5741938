import {
  collapseWhitespace,
  createElement,
  type Element,
  getAttribute,
  getParent,
  getText,
  isElement,
  isText,
  setAttribute,
  setChildren,
} from "../tree.js";

const TABLE_ROLES = new Map([
  ["rowgroup", "tbody"],
  ["row", "tr"],
  ["columnheader", "th"],
  ["rowheader", "th"],
  ["cell", "td"],
  ["gridcell", "td"],
]);
const DARK_VARIANT =
  /(?:^|\s)(?:dark:(?:block|inline|inline-block|flex)|only-dark|shiki-dark|\S*themedComponent--dark\S*)(?:\s|$)/;
const LIGHT_VARIANT = /dark:hidden|light/;
const OBFUSCATED_EMAIL = /^(?:[\da-f]{2}){4,255}$/i;

export function renameElement(element: Element, tagName: string): void {
  element.tagName = element.nodeName = tagName;
}

/** Converts an ARIA table to a `<table>`. Its descendants must already be repaired. */
export function restoreTable(table: Element): void {
  if (table.tagName === "table") return;
  const cellsByRow = new Map<Element, Element[]>();
  const collectParts = (parent: Element, into: Element[], inRow: boolean): boolean =>
    parent.childNodes.every((node) => {
      if (!isElement(node)) return !getText(node).trim();
      const tagName = TABLE_ROLES.get(getAttribute(node, "role") ?? "");
      if (!tagName || tagName === "tbody") return collectParts(node, into, inRow);
      into.push(node);
      if (tagName !== "tr") return inRow;
      const cells: Element[] = [];
      cellsByRow.set(node, cells);
      return !inRow && collectParts(node, cells, true);
    });
  const rows: Element[] = [];
  // Text outside the cells would be lost in a table.
  if (!collectParts(table, rows, false) || rows.length < 2) return;
  for (const [row, cells] of cellsByRow) {
    for (const part of [row, ...cells]) renameElement(part, TABLE_ROLES.get(getAttribute(part, "role") ?? "") ?? "td");
    setChildren(row, cells);
  }
  renameElement(table, "table");
  setChildren(table, rows);
}

const getThemeNames = (element: Element) => `${getAttribute(element, "class")} ${getAttribute(element, "data-theme")}`;

/** Whether `element` is the dark-theme duplicate of the image or code block `previous`. */
export function isDarkVariant(element: Element, previous: Element): boolean {
  return (
    (getAttribute(element, "data-theme") === "dark" || DARK_VARIANT.test(getThemeNames(element))) &&
    LIGHT_VARIANT.test(getThemeNames(previous)) &&
    getText(previous) === getText(element)
  );
}

/** Whether `element` visually repeats a price or label that `previous` provides for screen readers. */
export function isVisualDuplicate(element: Element, previous: Element): boolean {
  if (element.tagName !== "span" || previous.tagName !== "span" || getAttribute(previous, "aria-hidden")) return false;
  const [accessibleText] = previous.childNodes;
  if (!accessibleText || !isText(accessibleText) || accessibleText.value.length > 100) return false;
  const text = collapseWhitespace(accessibleText.value);
  return text.length > 2 && text === collapseWhitespace(getText(element));
}

/** Cloudflare obfuscates an email address as `hex`, whose first byte is the XOR key for the rest. */
export function decodeEmailAddress(element: Element, hex: string): void {
  if (!OBFUSCATED_EMAIL.test(hex)) return;
  const [key = 0, ...bytes] = Uint8Array.fromHex(hex);
  const address = Buffer.from(bytes.map((byte) => byte ^ key)).toString();
  if (!/^[\w.+%-]+@[\w.-]+$/.test(address)) return;
  setChildren(element, createElement("span", [address]).childNodes);
  const link = [element, getParent(element)].find(
    (each) => each && getAttribute(each, "href")?.includes("email-protection"),
  );
  if (link) setAttribute(link, "href", link === element ? undefined : `mailto:${address}`);
}
