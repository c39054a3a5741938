import { stripInvisible } from "../invisible.js";
import {
  createElement,
  type Element,
  findElement,
  getAttribute,
  getParent,
  getText,
  isElement,
  isText,
  type ParentNode,
} from "../tree.js";
import { detectIconShape, type IconShape } from "./icon-shape.js";

const SIGNS: Record<IconShape, string> = { tick: "✓", cross: "✗", dash: "–" };
/** Negations are first, since names such as `not-included` contain the positive word. */
const SHAPE_NAMES: [IconShape, RegExp][] = [
  [
    "cross",
    /\b(?:x ?mark|x|times|cross|close|clear|cancel|no|not|ban|false|unchecked|unavailable|unsupported|excluded|remove)\b/,
  ],
  ["tick", /\b(?:check(?:mark|ed)?|tick|done|yes|ok|true|included|available|supported)\b/],
  ["dash", /\b(?:minus|dash)\b/],
];
/** A class list without a match names no such icon. */
export const ICON_CLASS = /icon|(?:^|\s)(?:fa|bi|ri|ti|la|mdi|pi)-|material-|check|tick|cross|\b(?:yes|no)(?:\s|$)/i;
/** Utility classes that contain one of the names, such as `space-x-2` and `no-wrap`. */
const UTILITY_CLASS =
  /(?:^|\s)(?:\S*-x-(?:\d|auto|hidden)|no-(?:wrap|border|repeat|underline|print|padding|margin)|not-(?:italic|prose))\S*/g;
const NAME_ATTRIBUTES = /^(?:class|href|name|icon|data-(?:icon|testid|lucide|feather|name))$/;
const ICON_FILE = /(?:^|\/)(?:(?:icon|ico|green|red)[_-])?([a-z]+)(?:[_-](?:icon|green|red|mark))?\.(?:svg|png|gif)$/i;
const MAX_LABEL_LENGTH = 30;
const MAX_SIBLINGS = 8;
const MAX_WRAPPERS = 4;

const isCell = (element: Element) =>
  element.tagName === "td" || /^(?:grid)?cell$/.test(getAttribute(element, "role") ?? "");

/**
 * The text of an icon that carries a value: the only content of a table cell, or a cross before a list item, which
 * would otherwise read as included.
 */
export function readIconText(icon: Element): Element | undefined {
  if (icon.tagName === "img" && getAttribute(icon, "alt")) return undefined;
  let container: Element | undefined = icon;
  for (let depth = 0; container && !isCell(container) && container.tagName !== "li"; depth++) {
    if (
      depth > MAX_WRAPPERS ||
      container.childNodes.length > MAX_SIBLINGS ||
      /^(?:a|button|label)$/.test(container.tagName)
    )
      return undefined;
    container = getParent(container);
  }
  const isLigature = /material-/.test(getAttribute(icon, "class") ?? "");
  if (!container || container.childNodes.length > MAX_SIBLINGS) return undefined;
  // In a menu, a cross is a control.
  if (
    container.tagName === "li" &&
    (getAttribute(container, "role") || findElement(container, ({ tagName }) => /^(?:a|button|input)$/.test(tagName)))
  )
    return undefined;
  if (icon.tagName !== "svg" && !isLigature && (icon.childNodes.some(isElement) || getText(icon).trim()))
    return undefined;
  if (findFirstContent(container, icon) !== icon && container !== icon) return undefined;
  const isAlone = container.tagName !== "li" && getText(container).trim() === getText(icon).trim();
  const title = findElement(icon, ({ tagName }) => tagName === "title");
  const label = getAttribute(icon, "aria-label") ?? getAttribute(icon, "title") ?? (title && getText(title));
  if (isAlone && icon.tagName !== "img" && label && label.length <= MAX_LABEL_LENGTH)
    return createElement("span", [stripInvisible(label)]);
  const shape =
    findNamedShape(icon, isLigature) ?? (icon.tagName === "svg" && isAlone ? detectIconShape(icon) : undefined);
  if (!shape || !(isAlone || (shape === "cross" && getText(container).trim() !== getText(icon).trim())))
    return undefined;
  return createElement("span", [`${SIGNS[shape]} `]);
}

/** The first text, image or `icon` in `parent`. */
function findFirstContent(parent: ParentNode, icon: Element): object | undefined {
  for (const node of parent.childNodes) {
    const isContent = node === icon || node.nodeName === "img" || (isText(node) && node.value.trim() !== "");
    const found = isContent ? node : isElement(node) && findFirstContent(node, icon);
    if (found) return found;
  }
  return undefined;
}

function findNamedShape(icon: Element, isLigature: boolean): IconShape | undefined {
  // The "remove" of Material icons is a minus sign; in other icon fonts it is a cross.
  if (isLigature && getText(icon).trim() === "remove") return "dash";
  const reference = findElement(icon, ({ tagName }) => tagName === "use");
  const values = [...icon.attrs, ...(reference?.attrs ?? [])].filter(({ name }) => NAME_ATTRIBUTES.test(name));
  // Material UI names an icon in camel case. In a class, that would split a generated name into single letters.
  const toWords = (name: string) => (name.endsWith("Icon") ? name.replace(/\B[A-Z]/g, " $&") : name);
  if (icon.tagName === "img") {
    const fileName = ICON_FILE.exec(getAttribute(icon, "src")?.slice(-60) ?? "")?.[1];
    values.splice(0, Infinity, { name: "src", value: fileName ?? "" });
  }
  const names = (isLigature ? getText(icon) : values.map(({ value }) => toWords(value.slice(-200))).join(" "))
    .replace(UTILITY_CLASS, "")
    .toLowerCase()
    .replace(/[^a-z\d]+/g, " ");
  return SHAPE_NAMES.find(([, pattern]) => pattern.test(names))?.[0];
}
