import type { Token } from "parse5";
import { getClassListCache } from "../nodes.js";
import type { Element } from "../tree.js";
import { ICON_CLASS } from "./icons.js";
import { POPUP_CLASS } from "./inline-notes.js";
import { MATH_CLASS, TEX_ATTRIBUTES } from "./math/formula.js";
import type { Stylesheet } from "./stylesheet.js";

/** The constructs that an element's attributes suggest, as bits. Most elements have none, and skip those checks. */
export const Hint = {
  math: 1,
  popup: 2,
  icon: 4,
  lazyImage: 8,
  /** Its style or a rule may hide it or strike it through. */
  styled: 16,
  /** It may duplicate its sibling, or stand for an email address or a table. */
  substitute: 32,
} as const;

const toEntries = (hint: number, names: Iterable<string>) => Array.from(names, (name) => [name, hint] as const);
const HINTS_BY_ATTRIBUTE = new Map<string, number>([
  ...toEntries(Hint.math, TEX_ATTRIBUTES),
  ...toEntries(Hint.popup, ["popover", "popovertarget", "data-footnote", "data-note", "data-footnote-content"]),
  ...toEntries(Hint.lazyImage, "data-src data-original data-image-src data-image-url data-image data-alt".split(" ")),
  ...toEntries(Hint.icon, ["icon", "data-icon", "data-lucide", "data-feather"]),
  ...toEntries(Hint.styled, ["style", "hidden"]),
  ...toEntries(Hint.substitute, ["aria-hidden", "data-theme", "data-cfemail"]),
]);
const HINTED_CLASS = new RegExp([MATH_CLASS, POPUP_CLASS, ICON_CLASS].map(({ source }) => source).join("|"), "i");

function findRoleHints(role: string): number {
  if (role === "tooltip" || role === "note" || role === "doc-footnote") return Hint.popup;
  if (role === "table" || role === "grid") return Hint.substitute;
  return role === "img" ? Hint.icon | Hint.lazyImage : 0;
}

function findClassHints(classes: string, stylesheet: Stylesheet): number {
  const hints =
    (stylesheet.mayMatchClasses(classes) ? Hint.styled : 0) | (classes.includes("dark") ? Hint.substitute : 0);
  if (!HINTED_CLASS.test(classes)) return hints;
  return (
    hints |
    (MATH_CLASS.test(classes) ? Hint.math : 0) |
    (POPUP_CLASS.test(classes) ? Hint.popup : 0) |
    (ICON_CLASS.test(classes) ? Hint.icon : 0)
  );
}

/** Finds an element's `Hint` bits. */
export function findHints({ tagName, attrs }: Element, stylesheet: Stylesheet): number {
  let hints = stylesheet.strikesByTag ? Hint.styled : 0;
  if (tagName === "d-footnote" || tagName === "sup") hints |= Hint.popup;
  else if (tagName === "img" || (tagName.length > 3 && tagName.endsWith("icon"))) hints |= Hint.icon;
  for (let i = 0; i < attrs.length; i++) {
    const attribute = attrs[i] as Token.Attribute;
    const { name, value } = attribute;
    if (name === "class") {
      const cache = getClassListCache(attribute);
      cache.hints ??= findClassHints(value, stylesheet);
      hints |= cache.hints;
    } else if (name === "id") hints |= stylesheet.mayMatchId(value) ? Hint.styled : 0;
    else if (name === "role") hints |= findRoleHints(value);
    else if (name !== "href") hints |= HINTS_BY_ATTRIBUTE.get(name) ?? 0;
  }
  return hints;
}
