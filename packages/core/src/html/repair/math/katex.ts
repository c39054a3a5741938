import { type Element, findElement, getAttribute, getChildElements, getText, isElement } from "../../tree.js";
import { createMathml } from "./mathml.js";

const VARIANTS = new Map([
  ["mathbb", "double-struck"],
  ["mathbf", "bold"],
  ["boldsymbol", "bold-italic"],
  ["mathcal", "script"],
  ["mathscr", "script"],
  ["mathfrak", "fraktur"],
]);
/** Tall delimiters are drawn in SVG, and only their width tells them apart. */
const DELIMITERS_BY_WIDTH = new Map([
  ["0.875em", "()"],
  ["0.667em", "[]"],
  ["0.333em", "||"],
  ["0.556em", "‖‖"],
]);
/** The private-use glyph that KaTeX draws over a relation to negate it. */
const NEGATION_GLYPH = "\ue020";

/** Recent versions prefix some of the class names. */
const listClasses = (element: Element) =>
  (getAttribute(element, "class") ?? "").split(" ").map((name) => name.replace(/^katex-/, ""));
const findByClass = (parent: Element, name: string) =>
  findElement(parent, (inner) => listClasses(inner).includes(name));
const readStyleNumber = (element: Element | undefined, pattern: RegExp) =>
  Number(pattern.exec((element && getAttribute(element, "style")) ?? "")?.[1] ?? 0);

/** The rows of the first vertical list in `parent`, in source order: bottom to top, except in a table. */
const listRows = (parent: Element) => getChildElements(findByClass(parent, "vlist"));

/** The distance of a row above the baseline in em. Its strut offsets it by the strut's height. */
const getElevation = (row: Element) =>
  -readStyleNumber(row, /top:\s*(-?[\d.]+)/) -
  (readStyleNumber(findByClass(row, "pstrut"), /height:\s*([\d.]+)/) || 2.7);

const createRow = (row: Element | undefined) => (row ? rebuildFromKatex(row) : createMathml("mrow", []));

/** Rebuilds MathML from KaTeX's HTML output, whose structure is in class names and vertical offsets. */
export function rebuildFromKatex(element: Element): Element {
  const classes = listClasses(element);
  const layout = rebuildLayout(element, classes);
  if (layout) return layout;
  const children = getChildElements(element);
  const mathvariant = classes.map((name) => VARIANTS.get(name)).find(Boolean);
  const text = classes.includes("text") || classes.includes("mrel") || children.length === 0 ? getText(element) : "";
  if (classes.includes("text") && !findByClass(element, "vlist")) return createMathml("mtext", [text]);
  if (classes.includes("mop") && /^[a-z]+$/i.test(getText(element))) return createMathml("mi", [getText(element)]);
  if (text.startsWith(NEGATION_GLYPH) && text.length === 2) return createMathml("mo", [`${text[1]}\u0338`.normalize()]);
  if (children.length === 0 || element.tagName === "svg")
    return createMathml(classes.includes("mop") ? "mi" : "mn", [text.replace(NEGATION_GLYPH, "¬")], { mathvariant });
  const parts: Element[] = [];
  for (const child of element.childNodes) {
    if (!isElement(child)) parts.push(createMathml("mi", [getText(child)]));
    else if (listClasses(child).includes("msupsub"))
      parts.push(attachScripts(createMathml("mrow", parts.splice(0)), child));
    else parts.push(rebuildFromKatex(child));
  }
  return createMathml("mrow", parts);
}

function attachScripts(base: Element, scripts: Element): Element {
  const rows = listRows(scripts);
  const isSuperscript = rows.length === 1 && getElevation(rows[0] as Element) > 0;
  return createMathml(isSuperscript ? "msup" : "msubsup", [base, ...rows.map(createRow)]);
}

function rebuildLayout(element: Element, classes: string[]): Element | undefined {
  const hasClass = (...names: string[]) => names.some((name) => classes.includes(name));
  if (hasClass("mfrac")) {
    const rows = listRows(element);
    const linethickness = rows.length === 2 ? "0" : undefined;
    return createMathml("mfrac", [createRow(rows.at(-1)), createRow(rows[0])], { linethickness });
  }
  if (hasClass("sqrt")) {
    const [body, index] = getChildElements(element).reverse();
    const radicand = createRow(body && listRows(body)[0]);
    return index ? createMathml("mroot", [radicand, createRow(index)]) : createMathml("msqrt", [radicand]);
  }
  if (hasClass("op-limits")) {
    const rows = listRows(element);
    const isLimit = (row: Element) => getChildElements(row).some((child) => listClasses(child).includes("sizing"));
    const base = rows.findIndex((row) => !isLimit(row));
    return createMathml("munderover", [rows[base], rows[base - 1], rows[base + 1]].map(createRow));
  }
  if (hasClass("accent", "overline")) {
    const [base, accent] = listRows(element);
    // An arrow and a wide accent are drawn in SVG, and only the arrow is an overlay.
    const drawnAccent = hasClass("overline") ? "‾" : accent && findByClass(accent, "overlay") ? "→" : "^";
    const scripts = getChildElements(element).find((child) => listClasses(child).includes("msupsub"));
    const mark = createMathml("mo", [(accent && getText(accent).trim()) || drawnAccent]);
    const accented = createMathml("mover", [createRow(base), mark]);
    return scripts ? attachScripts(accented, scripts) : accented;
  }
  if (hasClass("underline"))
    return createMathml("munder", [createRow(listRows(element).at(-1)), createMathml("mo", ["_"])]);
  if (hasClass("munder", "mover")) {
    const isUnder = hasClass("munder");
    const [base, script] = isUnder ? listRows(element).reverse() : listRows(element);
    const mark = script && getText(script).trim() ? createRow(script) : createMathml("mo", [isUnder ? "⏟" : "⏞"]);
    return createMathml(isUnder ? "munder" : "mover", [createRow(base), mark]);
  }
  const drawnDelimiter = hasClass("mopen", "mclose") && findElement(element, ({ tagName }) => tagName === "svg");
  if (drawnDelimiter) {
    const pair = DELIMITERS_BY_WIDTH.get(getAttribute(drawnDelimiter, "width") ?? "") ?? "{}";
    return createMathml("mo", [pair[hasClass("mopen") ? 0 : 1] ?? ""]);
  }
  if (!hasClass("mtable")) return undefined;
  const columns = getChildElements(element).filter((child) => listClasses(child)[0]?.startsWith("col-align"));
  const rows = Map.groupBy(columns.flatMap(listRows), (cell) => Math.round(getElevation(cell) * 10));
  return createMathml(
    "mtable",
    Array.from(rows.values(), (cells) => createMathml("mtr", cells.map(createRow))),
  );
}
