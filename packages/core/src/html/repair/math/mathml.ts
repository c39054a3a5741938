import { createElement, type Element, getAttribute, getText, isElement, setAttribute } from "../../tree.js";

const FUNCTIONS =
  /^(?:(?:arc)?(?:sin|cos|tan)|(?:sin|cos|tan|cot)h|cot|sec|csc|log|lg|ln|exp|lim|min|max|det|gcd|sup|inf|arg|deg|dim|ker|Pr)$/;

/** Other symbols are unchanged: TeX renderers and language models both accept "α" and "≤". */
const SYMBOLS: Record<string, string> = {
  "−": "-",
  "∑": "\\sum ",
  "∏": "\\prod ",
  "∫": "\\int ",
  "∞": "\\infty ",
  "±": "\\pm ",
  "×": "\\times ",
  "⋅": "\\cdot ",
  "\\": "\\backslash ",
};

const toCommandMap = (charactersByCommand: Record<string, string>) =>
  new Map(
    Object.entries(charactersByCommand).flatMap(([command, characters]) =>
      Array.from(characters, (character) => [character, command] as const),
    ),
  );
const OVER_ACCENTS = toCommandMap({
  hat: "^ˆ\u0302",
  bar: "¯ˉ\u0304",
  overline: "‾―–_\u0305",
  vec: "→\u20d7",
  tilde: "~˜\u0303",
  dot: "˙\u0307",
  ddot: "¨\u0308",
  check: "ˇ",
  breve: "˘",
  overbrace: "⏞",
});
const UNDER_ACCENTS = toCommandMap({ underline: "_‾¯―–\u0332", underbrace: "⏟" });
/** The `mathvariant` values that change a symbol's meaning, as in a set of numbers or a vector. */
const FONT_COMMANDS = new Map([
  ["double-struck", "mathbb"],
  ["bold", "mathbf"],
  ["bold-italic", "boldsymbol"],
  ["script", "mathcal"],
  ["fraktur", "mathfrak"],
]);
const ENCLOSURES: [RegExp, string][] = [
  [/radical/, "sqrt"],
  [/strike/, "cancel"],
  [/box|circle/, "boxed"],
  [/bottom/, "underline"],
  [/top|longdiv|actuarial/, "overline"],
];
/** Content MathML operators that are written between their operands. */
const INFIX_OPERATORS = new Map(
  Object.entries({ plus: "+", minus: "-", times: "\\times ", eq: "=", neq: "≠", lt: "<", gt: ">", leq: "≤", geq: "≥" }),
);

const escapeSymbols = (text: string) =>
  text
    .trim()
    .replace(/[\u200b\u2061-\u2064]/g, "")
    // Mathematical italic is the default font of a TeX variable.
    .replace(/[\u210e\u{1d434}-\u{1d467}\u{1d6e2}-\u{1d714}]/gu, (letter) => letter.normalize("NFKC"))
    .replace(/[−∑∏∫∞±×⋅\\{}%#&_$]/g, (symbol) => SYMBOLS[symbol] ?? `\\${symbol}`);

/** Omits the braces around a single TeX token. */
const wrapInBraces = (tex: string) => (/^(?:.|\\[a-z]+ ?)$/iu.test(tex) ? tex : `{${tex}}`);
const formatScript = (sign: string, tex = "") => (tex ? sign + wrapInBraces(tex) : "");
const attachScripts = (base: string, sub?: string, sup?: string) =>
  wrapInBraces(base).trim() + formatScript("_", sub) + formatScript("^", sup);

/** Creates a MathML element, for the readers that rebuild MathML from a rendered formula. */
export function createMathml(tagName: string, children: (Element | string)[], attributes = {}): Element {
  const element = createElement(tagName, children);
  for (const [name, value] of Object.entries<string | undefined>(attributes)) setAttribute(element, name, value);
  return element;
}

/** Converts MathML to TeX. */
export function convertMathmlToTex(element: Element): string {
  const { tagName } = element;
  if (tagName.startsWith("annotation") || tagName === "mphantom") return "";
  if (tagName === "mspace") return "\\ ";
  const children = element.childNodes.filter(isElement);
  const tex = children.length === 0 ? convertToken(element) : convertLayout(element, children);
  const font = FONT_COMMANDS.get(getAttribute(element, "mathvariant") ?? "");
  return font && tex ? `\\${font}{${tex}}` : tex;
}

function convertLayout(element: Element, children: Element[]): string {
  const parts = children.map(convertMathmlToTex);
  const [first = "", second = "", third = ""] = parts;
  const findAccent = (accents: Map<string, string>) => accents.get(children[1] ? getText(children[1]).trim() : "");
  switch (element.tagName) {
    case "mfrac":
      return Number.parseFloat(getAttribute(element, "linethickness") ?? "") === 0
        ? `{${first} \\atop ${second}}`
        : `\\frac{${first}}{${second}}`;
    case "msqrt":
      return `\\sqrt{${parts.join("")}}`;
    case "mroot":
      return `\\sqrt[${second}]{${first}}`;
    case "mover": {
      const accent = findAccent(OVER_ACCENTS);
      return accent ? `\\${accent}{${first}}` : `\\overset{${second}}{${first}}`;
    }
    case "munder": {
      const accent = findAccent(UNDER_ACCENTS);
      return accent ? `\\${accent}{${first}}` : attachScripts(first, second);
    }
    case "msup":
      return attachScripts(first, "", second);
    case "msub":
    case "msubsup":
    case "munderover":
      return attachScripts(first, second, third);
    case "mmultiscripts":
      return convertMultiscripts(children, parts);
    case "mfenced":
      return convertFenced(element, parts);
    case "menclose": {
      const command = ENCLOSURES.find(([pattern]) => pattern.test(getAttribute(element, "notation") ?? "longdiv"))?.[1];
      return command ? `\\${command}{${parts.join("")}}` : parts.join("");
    }
    case "maction":
      return parts[Number(getAttribute(element, "selection") ?? 1) - 1] ?? first;
    case "semantics":
      return first;
    case "mtable":
      return `\\begin{matrix}${parts.join(" \\\\ ")}\\end{matrix}`;
    case "mtr":
      return parts.join(" & ");
    case "mlabeledtr":
      return [...parts.slice(1), first].join(" & ");
    case "apply":
      return convertApplication(children, parts);
    default:
      return joinRow(children, parts);
  }
}

/** Joins `parts`, and writes a parenthesized fraction without a bar as a binomial coefficient. */
function joinRow(children: Element[], parts: string[]): string {
  const output: string[] = [];
  for (let i = 0; i < parts.length; i++) {
    const fraction = parts[i] === "(" && parts[i + 2] === ")" ? children[i + 1] : undefined;
    const operands = fraction?.tagName === "mfrac" && /^\{([^{}]*) \\atop ([^{}]*)\}$/.exec(parts[i + 1] ?? "");
    output.push(operands ? `\\binom{${operands[1]}}{${operands[2]}}` : (parts[i] ?? ""));
    if (operands) i += 2;
  }
  // A letter after a command would extend its name.
  return output
    .map((part, i) => (/\\[a-z]+$/i.test(part) && /^[a-z]/i.test(output[i + 1] ?? "") ? `${part} ` : part))
    .join("");
}

/** The base is followed by subscript and superscript pairs. Those after `<mprescripts>` are written before it. */
function convertMultiscripts(children: Element[], parts: string[]): string {
  const separator = children.findIndex(({ tagName }) => tagName === "mprescripts");
  const formatPairs = (scripts: string[]) =>
    scripts
      .flatMap((sub, i) => (i % 2 === 0 ? formatScript("_", sub) + formatScript("^", scripts[i + 1]) : []))
      .join("{}");
  const prescripts = separator < 0 ? "" : `{}${formatPairs(parts.slice(separator + 1))}`;
  return prescripts + wrapInBraces(parts[0] ?? "") + formatPairs(parts.slice(1, separator < 0 ? undefined : separator));
}

function convertFenced(element: Element, parts: string[]): string {
  const readSymbols = (name: string, fallback: string) => getAttribute(element, name) ?? fallback;
  const separators = Array.from(readSymbols("separators", ",").replace(/\s/g, ""), escapeSymbols);
  const body = parts.map((part, i) => (i > 0 ? (separators[i - 1] ?? separators.at(-1) ?? "") : "") + part).join("");
  return escapeSymbols(readSymbols("open", "(")) + body + escapeSymbols(readSymbols("close", ")"));
}

/** Content MathML names the operator in the first child. */
function convertApplication(children: Element[], parts: string[]): string {
  const name = children[0]?.tagName ?? "";
  const [first = "", second = ""] = parts.slice(1);
  if (name === "divide") return `\\frac{${first}}{${second}}`;
  const isRelation = /^(?:n?eq|[lg](?:t|eq))$/.test(name);
  const operands = parts.slice(1).map((part, i) => {
    const isSum = /^(?:plus|minus)$/.test(children[i + 1]?.childNodes.find(isElement)?.tagName ?? "");
    const isProduct = name === "power" && children[i + 1]?.tagName === "apply";
    return (isSum && !isRelation) || isProduct ? `(${part})` : part;
  });
  if (name === "power") return attachScripts(operands[0] ?? "", "", second);
  if (name === "root") return operands.length > 1 ? `\\sqrt[${first}]{${second}}` : `\\sqrt{${first}}`;
  const operator = INFIX_OPERATORS.get(name);
  if (!operator) return `${parts[0] || `\\operatorname{${escapeSymbols(name)}}`}(${parts.slice(1).join(",")})`;
  return operands.length === 1 ? operator + operands[0] : operands.join(operator);
}

function convertToken(element: Element): string {
  const text = getText(element);
  const tex = escapeSymbols(text);
  if (element.tagName === "ms") return `\\text{"${tex}"}`;
  if (element.tagName === "mtext")
    return tex && `\\text{${/^\s/.test(text) ? " " : ""}${tex}${/\s$/.test(text) ? " " : ""}}`;
  if (FUNCTIONS.test(tex)) return `\\${tex} `;
  return /^m[io]$/.test(element.tagName) && /^[a-z]{2,}$/i.test(tex) ? `\\mathrm{${tex}}` : tex;
}
