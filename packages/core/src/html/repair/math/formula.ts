import { parseHtml } from "../../parse/parse.js";
import {
  createElement,
  type Element,
  findElement,
  getAttribute,
  getParent,
  getText,
  isElement,
  setAttribute,
} from "../../tree.js";
import { renameElement } from "../substitutes.js";
import { rebuildFromKatex } from "./katex.js";
import { rebuildFromMathJax } from "./mathjax.js";
import { convertMathmlToTex } from "./mathml.js";

interface Formula {
  tex: string;
  display: boolean;
}

/** Wrappers that contain one formula twice: as MathML for screen readers, and as rendered HTML. */
const WRAPPER_CLASS =
  /(?:^|\s)(?:katex(?:-display)?|mwe-math-element|MathJax(?:_(?:SVG|CHTML))?(?:_Display)?|MJXc-display)(?:\s|$)/;
/** The rendered output that MathJax 2 inserts before the script that contains the source. */
const RENDERED_CLASS = /(?:^|\s)(?:MathJax(?:_\w+)?|MJXc-display)(?:\s|$)/;
const SOURCE_CLASS =
  /(?:^|\s)(?:math|arithmatex|math-container|math-tex|math-inline|math-display|(?:js-)?(?:inline|display)-math)(?:\s|$)/;
/** A class list without a match has no formula. */
export const MATH_CLASS = /[mM]ath|katex|MJX|latex|formula|equation/;
/** Attributes that contain the TeX of their element. */
export const TEX_ATTRIBUTES: ReadonlySet<string> = new Set(
  "data-math data-tex data-latex data-katex data-original-tex data-formula data-equation data-mathml".split(" "),
);
/** Editors such as Quill use these on an element whose class names a formula. */
const GENERIC_ATTRIBUTES = new Set(
  "data-value data-content data-expr data-expression data-source data-original".split(" "),
);
const IMAGE_CLASS = /(?:^|\s)(?:latex|tex|math|mwe-math-fallback-image-\w+|ql-img-\w+-(?:formula|equation))(?:\s|$)/;
/** Services that render the TeX in the query string. */
const IMAGE_SERVICE =
  /(?:latex\.codecogs\.com\/[\w.]+\?|latex\.php\?latex=|\/(?:mime|math)tex\.cgi\?|\/render\/math\?math=)([^&]+)/;
const DELIMITED_TEX = /^(?:\\\((.+)\\\)|\\\[(.+)\\\]|\$\$(.+)\$\$|\$([^$]+)\$|(\\begin\{.+\}))$/s;

/**
 * Converts a formula to `<math data-tex>` with the TeX as its only text, and `display="block"` for display math. A
 * duplicate rendering becomes an empty `<span>`. `hasMathMarkup` means that `element` matches `MATH_CLASS` or `TEX_ATTRIBUTES`.
 */
export function toMathElement(element: Element, hasMathMarkup = false): Element | undefined {
  const formula = hasMathMarkup ? extractByMarkup(element) : extractByTag(element);
  if (!formula) return undefined;
  const tex = formula.tex
    .trim()
    .replace(/^\{\\(?:display|text)style\s(.*)\}$/s, "$1")
    .trim();
  if (!tex) return createElement("span");
  const math = createMathElement(tex, formula.display);
  setAttribute(math, "id", getAttribute(element, "id"));
  return math;
}

export function createMathElement(tex: string, display: boolean): Element {
  const math = createElement("math", [tex]);
  setAttribute(math, "data-tex", "");
  if (display) setAttribute(math, "display", "block");
  return math;
}

function extractByTag(element: Element): Formula | undefined {
  switch (element.tagName) {
    case "math":
      return getAttribute(element, "data-tex") === "" ? undefined : extractFromMathml(element);
    case "m:math":
    case "mml:math":
      return extractFromMathml(removePrefixes(element));
    case "script":
      return extractFromScript(element);
    case "mjx-container":
      return extractFromWrapper(element, getAttribute(element, "display") === "true");
    case "img":
      return extractFromImage(element);
    case "d-math":
      return { tex: getText(element), display: getAttribute(element, "block") !== undefined };
    default:
      return undefined;
  }
}

function extractByMarkup(element: Element): Formula | undefined {
  if (!/^(?:span|div|p|img|code|math-renderer)$/.test(element.tagName)) return extractByTag(element);
  const names = getAttribute(element, "class") ?? "";
  if (RENDERED_CLASS.test(names) && precedesSource(element)) return { tex: "", display: false };
  if (element.tagName === "code" && !names.includes("math-inline")) return undefined;
  return extractFromAttribute(element, names) ?? extractByTag(element) ?? extractByClass(element, names);
}

function extractFromAttribute(element: Element, names: string): Formula | undefined {
  const isRendered = (inner: Element) =>
    /^(?:math|mjx-container|svg|img)$/.test(inner.tagName) || WRAPPER_CLASS.test(getAttribute(inner, "class") ?? "");
  for (const { name, value } of element.attrs) {
    let source =
      TEX_ATTRIBUTES.has(name) || (GENERIC_ATTRIBUTES.has(name) && MATH_CLASS.test(names)) ? value.trim() : "";
    // Substack stores the source in JSON.
    if (name === "data-attrs")
      source =
        /"persistentExpression":"((?:[^"\\]|\\.)*)"/
          .exec(value)?.[1]
          ?.replace(/\\(.)/g, (_, escaped) => (escaped === "n" ? " " : escaped)) ?? "";
    if (source.startsWith("<math")) {
      const math = findElement(parseHtml(source), ({ tagName }) => tagName === "math");
      return math && extractFromMathml(math);
    }
    // These attributes also hold flags and ids, and calculators put them on a whole form.
    const text = source ? getText(element).trim() : "";
    const isTex =
      /[\\^]|_\{/.test(source) ||
      (/^(?!.*[a-z]{3})./is.test(source) && (MATH_CLASS.test(names) || name.endsWith("tex")));
    if (!isTex || (text.length > 2 * source.length + 4 && !findElement(element, isRendered) && !isRendered(element)))
      continue;
    const display =
      element.tagName === "div" ||
      /display|block/i.test(`${names} ${getAttribute(element, "data-type")}`) ||
      getAttribute(element, "data-display") === "true";
    return parseDelimitedTex(source) ?? { tex: source, display };
  }
  return undefined;
}

function parseDelimitedTex(text: string): Formula | undefined {
  const match = DELIMITED_TEX.exec(text);
  const inline = match?.[1] ?? match?.[4];
  return match ? { tex: inline ?? match[2] ?? match[3] ?? text, display: inline === undefined } : undefined;
}

function extractByClass(element: Element, names: string): Formula | undefined {
  if (WRAPPER_CLASS.test(names)) return extractFromWrapper(element, /display|block/i.test(names));
  if (!SOURCE_CLASS.test(names) || element.childNodes.some(isElement)) return undefined;
  const text = getText(element).trim();
  const formula = parseDelimitedTex(text);
  // Pandoc omits the delimiters when KaTeX renders the formula.
  if (!formula)
    return /inline|display/.test(names) && /[\\^_]/.test(text)
      ? { tex: text, display: names.includes("display") }
      : undefined;
  // A wrapper around several formulas is left to the Markdown converter, which finds each in the text.
  return /\\\)|\$\$/.test(formula.tex) ? undefined : formula;
}

/** Journals publish XHTML, whose namespace prefixes an HTML parser keeps in the tag names. */
function removePrefixes(element: Element): Element {
  renameElement(element, element.tagName.replace(/^\w+:/, ""));
  // The parser ignores the slash of an unknown self-closing tag, so its siblings become its children.
  const unnestChildren = (child: Element): Element[] =>
    /^(?:mspace|none|mprescripts)$/.test(child.tagName)
      ? [child, ...child.childNodes.splice(0).filter(isElement)]
      : [child];
  if (element.childNodes.some(isElement))
    element.childNodes = element.childNodes.filter(isElement).map(removePrefixes).flatMap(unnestChildren);
  return element;
}

function extractFromScript(script: Element): Formula | undefined {
  const type = getAttribute(script, "type") ?? "";
  return /^math\/(?:tex|asciimath)/i.test(type)
    ? { tex: getText(script).replace(/%? ?<!\[CDATA\[|%?\]\]>/g, ""), display: type.includes("display") }
    : undefined;
}

function extractFromMathml(math: Element): Formula {
  const annotation = findElement(
    math,
    (node) => node.tagName === "annotation" && /tex/i.test(getAttribute(node, "encoding")?.replace("text/", "") ?? ""),
  );
  const tex = annotation ? getText(annotation) : (getAttribute(math, "alttext") ?? getAttribute(math, "data-latex"));
  return { tex: tex || convertMathmlToTex(math), display: getAttribute(math, "display") === "block" };
}

function extractFromWrapper(wrapper: Element, display: boolean): Formula | undefined {
  const math = findElement(wrapper, (node) => node.tagName === "math");
  const source =
    math ?? findElement(wrapper, (node) => node.tagName === "img" || getAttribute(node, "data-latex") !== undefined);
  if (!source) {
    const html = findElement(wrapper, (node) => getAttribute(node, "class") === "katex-html");
    const rebuilt = html ? rebuildFromKatex(html) : wrapper.tagName === "mjx-container" && rebuildFromMathJax(wrapper);
    const tex = rebuilt && convertMathmlToTex(rebuilt);
    return tex ? { tex, display } : undefined;
  }
  const formula = math && extractFromMathml(math);
  const tex = formula?.tex ?? getAttribute(source, "data-latex") ?? getAttribute(source, "alt");
  return tex ? { tex, display: display || formula?.display === true } : undefined;
}

/** WordPress, Sphinx and MediaWiki can render a formula as an image, with the TeX in `alt`. */
function extractFromImage(image: Element): Formula | undefined {
  const alt = getAttribute(image, "alt");
  const parent = getParent(image);
  const wrapper = parent?.tagName === "p" ? getParent(parent) : parent;
  const display = wrapper?.tagName === "div" && getAttribute(wrapper, "class") === "math";
  const isFormula = display || IMAGE_CLASS.test(getAttribute(image, "class") ?? "");
  if (alt && isFormula && !alt.startsWith("Rendered by")) return parseDelimitedTex(alt.trim()) ?? { tex: alt, display };
  const src = getAttribute(image, "src") ?? "";
  const query = IMAGE_SERVICE.exec(src.replaceAll("&space;", " "))?.[1];
  // CodeCogs reads "+" as a plus sign, and the other services as a space.
  const tex =
    query && new URLSearchParams(`=${src.includes("codecogs") ? query.replaceAll("+", "%2B") : query}`).get("");
  return tex ? { tex, display } : undefined;
}

/** The index of the last search in each sibling array, since formulas are visited in document order. */
const positions = new WeakMap<object, number>();

function precedesSource(rendered: Element): boolean {
  const siblings = rendered.parentNode?.childNodes ?? [];
  let index = siblings.indexOf(rendered, positions.get(siblings));
  if (index < 0) index = siblings.indexOf(rendered);
  positions.set(siblings, index);
  const isPreview = getAttribute(rendered, "class") === "MathJax_Preview";
  for (const next of siblings.slice(index + 1, index + 5)) {
    if (isElement(next) && next.tagName === "script") return extractFromScript(next) !== undefined;
    if (isPreview && isElement(next) && getAttribute(next, "data-mathml")) return true;
    if (isElement(next) ? !RENDERED_CLASS.test(getAttribute(next, "class") ?? "") : getText(next).trim()) break;
  }
  return false;
}
