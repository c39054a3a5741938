import type { ElementIndex } from "../element-index.js";
import { type Element, getAttribute, getText } from "../tree.js";

/** An element lookup: the function and its argument. */
const LOOKUP =
  /(getElementById|getElementsByClassName|querySelector(?:All)?|jQuery|\$)\(\s*["'`]([^"'`]{1,100})["'`]\s*\)/g;
/** The assignment of a lookup to a variable, at the end of the code before the lookup. */
const ASSIGNMENT = /(?<=([\w$]{1,40}) ?= ?(?:document\.)?)/y;
const REVEAL = String.raw`(?:removeAttr(?:ibute)?\(\s*["'](?:style|hidden)|setAttribute\(\s*["']style\W{3,6}(?:\)|display\W+block|visibility\W+visible|opacity\W+1)|hidden\s*=\s*(?:false|!1)|(?:style\.|css\(\W*|style\.setProperty\(\W*)(?:display\W{1,6}?(?:block|flex|grid|inline|initial|["']{2})|visibility\W{1,6}?(?:visible|["']{2})|opacity\W{1,6}?(?:1|["']{2}))|style(?:\.cssText)?\s*=\s*["']{2}|classList\.remove|removeClass|show\(|fadeIn\(|slideDown\()`;
const CHAINED_REVEAL = new RegExp(String.raw`^[^;\n]{0,80}?\.${REVEAL}`);
/** How far after a lookup its variable is followed. */
const MAX_DISTANCE = 600;
/** Larger scripts are application bundles, whose lookups are mostly for messages and dialogs. */
const MAX_SCRIPT_LENGTH = 50_000;

/** The ids and classes, as `#id` and `.class`, that an inline script or a `<noscript>` stylesheet makes visible. */
export function findRevealedNames({ script, noscript }: ElementIndex["tags"]): Set<string> {
  const names = new Set<string>();
  const addSubjects = (selectors: string) => {
    for (const [, name = ""] of selectors.matchAll(/([.#][\w-]{1,100})\s*(?:,|$)/g)) names.add(name);
  };
  for (const source of script.map(getText).filter(({ length }) => length <= MAX_SCRIPT_LENGTH)) {
    for (const { 0: match, 1: lookup, 2: argument = "", index } of source.matchAll(LOOKUP)) {
      ASSIGNMENT.lastIndex = index;
      const variable = ASSIGNMENT.exec(source)?.[1];
      const following = source.slice(index + match.length, index + match.length + MAX_DISTANCE);
      const uses = variable
        ? following.split(new RegExp(`(?<![\\w$])${RegExp.escape(variable)}(?=[.?[])`)).slice(1)
        : [];
      if (![following, ...uses].some((code) => CHAINED_REVEAL.test(code))) continue;
      addSubjects((lookup === "getElementById" ? "#" : lookup === "getElementsByClassName" ? "." : "") + argument);
    }
  }
  for (const markup of noscript
    .map(getText)
    .filter((text) => text.includes("<style") && text.length < MAX_SCRIPT_LENGTH))
    for (const rule of markup.split("}")) {
      const [selectors = "", declarations = ""] = rule.split("{").slice(-2);
      if (/display\s*:\s*(?!none|\s)|visibility\s*:\s*visible|opacity\s*:\s*1/.test(declarations))
        addSubjects(selectors);
    }
  return names;
}

export function hasRevealedName(element: Element, names: ReadonlySet<string>): boolean {
  const classes = getAttribute(element, "class")?.split(/\s+/) ?? [];
  return names.has(`#${getAttribute(element, "id")}`) || classes.some((name) => names.has(`.${name}`));
}
