/** The CSS techniques that hide text. */
export type HidingMethod = "display" | "visibility" | "opacity" | "font-size" | "offscreen" | "clip" | "color";

type Declarations = ReadonlyMap<string, string>;

/**
 * A prefilter that avoids parsing nearly every rule and inline style. It matches a value first and then looks behind
 * for its property, since each alternative at the top level is tried at every character.
 */
const HIDING_CANDIDATE = new RegExp(
  String.raw`:\s*(?:${[
    String.raw`none(?<=display\s*:\s*none)`,
    String.raw`(?:hid|col)(?<=visibility\s*:\s*...)`,
    String.raw`(?=0|\.0|1px)(?<=(?:opacity|font|font-size|height|width)\s*:\s*)(?:0|\.0|1px)(?!\.[1-9])`,
    String.raw`(?:transparent|rgba)(?<=(?<!-)color\s*:\s*[a-z]+)`,
  ].join("|")})|-\d{3}|clip|scale\(0`,
  "i",
);

/** Whether a declaration in `css` may hide an element. */
export const hasHidingCandidate = (css: string): boolean => HIDING_CANDIDATE.test(css);

const isBelow = (value: string | undefined, limit: number) => Number.parseFloat(value ?? "") < limit;
const isNearZero = (value = "") => /^(?:0+(?:\.0+)?[a-z%]*|(?:0?\.\d+|1)p[xt])(?:$|[\s/])/.test(value);
const isOffscreen = (value = "") => !value.endsWith("%") && isBelow(value, value.endsWith("em") ? -99 : -998);

const HIDING_TESTS: [HidingMethod, (style: Declarations) => boolean][] = [
  ["display", (style) => style.get("display") === "none"],
  [
    "offscreen",
    (style) =>
      isOffscreen(style.get("text-indent")) ||
      (isOffscreen(style.get("margin-left")) && !style.has("padding-left")) ||
      (/absolute|fixed|relative/.test(style.get("position") ?? "") &&
        ["left", "top", "right"].some((side) => isOffscreen(style.get(side)))),
  ],
  [
    "clip",
    (style) =>
      /^rect\((?:[01](?:px)?[\s,]*){4}\)/.test(style.get("clip") ?? "") ||
      /^(?:inset\((?:50|100)%\)|circle\(0\w*\))/.test(style.get("clip-path") ?? "") ||
      // Zero height with padding is a common way to set a video's aspect ratio.
      (/hidden|clip/.test(style.get("overflow") ?? "") &&
        !style.has("padding-bottom") &&
        !style.has("padding-top") &&
        ["height", "max-height", "width", "max-width"].some((side) => isNearZero(style.get(side)))),
  ],
  ["visibility", (style) => /^(?:hidden|collapse)/.test(style.get("visibility") ?? "")],
  ["opacity", (style) => isBelow(style.get("opacity"), 0.05) || /^scale\(0\)/.test(style.get("transform") ?? "")],
  ["font-size", (style) => isNearZero(style.get("font-size") ?? style.get("font"))],
  [
    "color",
    (style) =>
      /^(?:transparent|rgba\([^)]*[,/]\s*0\s*\))/.test(style.get("color") ?? "") &&
      // Gradient text is transparent over a background clipped to the glyphs.
      ![...style.keys()].some((name) => /background|text-(?:stroke|shadow|fill)/.test(name)),
  ],
];

/** The hiding method in a declaration list, if any. An element with an entry animation is not hidden. */
export function detectHidingMethod(css: string): HidingMethod | undefined {
  if (!hasHidingCandidate(stripCssComments(css))) return undefined;
  const style = parseDeclarations(css);
  const hidingMethod = HIDING_TESTS.find(([, test]) => test(style))?.[0];
  if (hidingMethod !== "opacity" && hidingMethod !== "visibility") return hidingMethod;
  const isAnimated =
    /^(?!scale\(0\))./.test(style.get("transform") ?? "") || /transition|animation|will-change/i.test(css);
  return isAnimated ? undefined : hidingMethod;
}

/** Whether the text color equals the background color. */
export function matchesBackgroundColor(css: string): boolean {
  if (!css.includes("background") || !css.includes("color")) return false;
  const style = parseDeclarations(css);
  const color = style.get("color") ?? "";
  return /^(?:#|rgb\(|white|black)/.test(color) && color === (style.get("background-color") ?? style.get("background"));
}

function parseDeclarations(css: string): Declarations {
  const style = new Map<string, string>();
  const important = new Set<string>();
  for (const declaration of stripCssComments(css).toLowerCase().split(";")) {
    const colon = declaration.indexOf(":");
    const name = declaration.slice(0, colon).trim();
    const text = declaration.slice(colon + 1);
    const [value = "", priority] = text.includes("!") ? text.split("!") : [text];
    if (priority) important.add(name);
    if (colon > 0 && (priority || !important.has(name))) style.set(name, value.trim());
  }
  return style;
}

export const stripCssComments = (css: string) => (css.includes("/*") ? css.replace(/\/\*.*?(?:\*\/|$)/gs, "") : css);
