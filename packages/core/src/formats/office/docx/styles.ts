import type { XmlElement } from "../../archive/xml.js";
import { MAX_INVISIBLE_POINTS } from "../hidden.js";
import { getStyleRole, type ParagraphFormat } from "../html/flow.js";
import { isMonospaceFont, mergeStyles, type TextStyle } from "../html/inline.js";

/** The properties of a style, or the direct formatting of a paragraph. */
export interface WordStyle extends TextStyle, Omit<ParagraphFormat, "marker"> {
  numberingId?: string;
  listDepth?: number;
  /** A table style that formats the first row differently. */
  formatsFirstRow?: boolean;
}

const MAX_INHERITANCE_DEPTH = 32;
const BODY_OUTLINE_LEVEL = 9;

/** Reads an on/off property, which is on if it has no value. */
export function readToggle(properties: XmlElement | undefined, name: string): boolean | undefined {
  const element = properties?.findChild(name);
  return element && !/^(?:0|false|off)$/.test(element.getAttribute("val") ?? "");
}

/** The fill of a `w:shd` child, unless it is transparent. */
export function readShading(properties: XmlElement | undefined): string | undefined {
  const shading = properties?.findChild("shd");
  if (!shading) return undefined;
  if (!/^(?:clear|nil)$/.test(shading.getAttribute("val") ?? "clear")) return "PATTERN";
  const fill = shading.getAttribute("fill")?.toUpperCase();
  return fill === "AUTO" ? undefined : fill;
}

export function readRunProperties(properties: XmlElement | undefined): TextStyle | undefined {
  if (!properties) return undefined;
  const alignment = properties.getChildValue("vertAlign");
  const highlight = properties.getChildValue("highlight");
  const isTooSmall = Number(properties.getChildValue("sz")) <= MAX_INVISIBLE_POINTS * 2;
  return {
    isBold: readToggle(properties, "b"),
    isItalic: readToggle(properties, "i"),
    isStruck: readToggle(properties, "strike") ?? readToggle(properties, "dstrike"),
    isMonospace: isMonospaceFont(properties.findChild("rFonts")?.getAttribute("ascii")),
    isHidden: isTooSmall || readToggle(properties, "vanish"),
    script: alignment === "superscript" ? "sup" : alignment === "subscript" ? "sub" : alignment ? "none" : undefined,
    color: properties.getChildValue("color")?.toUpperCase(),
    backgroundColor: highlight && !/^(?:none|white)$/.test(highlight) ? highlight : readShading(properties),
  };
}

export function readParagraphProperties(properties: XmlElement | undefined): WordStyle | undefined {
  if (!properties) return undefined;
  const numbering = properties.findChild("numPr");
  const outlineLevel = properties.findChild("outlineLvl")?.getNumber("val");
  return {
    headingLevel:
      outlineLevel === undefined
        ? undefined
        : outlineLevel >= 0 && outlineLevel < BODY_OUTLINE_LEVEL
          ? Math.trunc(outlineLevel) + 1
          : 0,
    numberingId: numbering?.getChildValue("numId"),
    listDepth: numbering?.findChild("ilvl")?.getNumber("val"),
    backgroundColor: readShading(properties),
  };
}

/** The styles of a document, each resolved through the styles that it is based on. */
export class WordStyles {
  readonly #elements = new Map<string | undefined, XmlElement>();
  readonly #resolved = new Map<string | undefined, WordStyle>();
  readonly defaultParagraphStyleId: string | undefined;

  constructor(root: XmlElement | undefined) {
    for (const style of root?.listChildren("style") ?? []) {
      this.#elements.set(style.getAttribute("styleId") ?? "", style);
      if (style.hasFlag("default") && style.getAttribute("type") === "paragraph")
        this.defaultParagraphStyleId = style.getAttribute("styleId");
    }
  }

  getStyle(id: string | undefined, depth = 0): WordStyle {
    if (id === undefined || depth > MAX_INHERITANCE_DEPTH) return {};
    return this.#resolved.getOrInsertComputed(id, () => {
      const element = this.#elements.get(id);
      // An id is translated, but the name of a built-in style is always English.
      const name = element?.getChildValue("name") ?? id;
      const headingLevel = /^title$/i.test(name) ? 1 : Number(/^heading ?([1-9])$/i.exec(name)?.[1]);
      const own: (WordStyle | undefined)[] = [
        readRunProperties(element?.findChild("rPr")),
        readParagraphProperties(element?.findChild("pPr")),
        {
          headingLevel: headingLevel || undefined,
          role: getStyleRole(name),
          formatsFirstRow:
            element?.listChildren("tblStylePr").some((part) => part.getAttribute("type") === "firstRow") || undefined,
          // The default font is that of prose, whatever it is.
          isMonospace: id === this.defaultParagraphStyleId ? false : undefined,
        },
      ];
      return own.reduce<WordStyle>(mergeStyles, this.getStyle(element?.getChildValue("basedOn"), depth + 1));
    });
  }
}
