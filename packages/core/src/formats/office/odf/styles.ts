import type { XmlElement } from "../../archive/xml.js";
import { MAX_INVISIBLE_POINTS } from "../hidden.js";
import { getStyleRole, type ParagraphFormat } from "../html/flow.js";
import { isMonospaceFont, mergeStyles, type TextStyle } from "../html/inline.js";

export interface OdfStyle extends TextStyle, Omit<ParagraphFormat, "marker"> {
  listStyleName?: string;
  isTableHeading?: boolean;
}

const MAX_INHERITANCE_DEPTH = 32;

/** The named and automatic styles of an OpenDocument file. */
export class OdfStyles {
  readonly #elements = new Map<string, XmlElement>();
  readonly #resolved = new Map<string, OdfStyle>();
  /** The numbering of headings. */
  outlineStyle: XmlElement | undefined;

  /** Adds the children of `office:styles` or `office:automatic-styles`. */
  addStyles(container: XmlElement | undefined): void {
    for (const element of container?.elements ?? []) {
      if (element.name === "outline-style") this.outlineStyle = element;
      else
        this.#elements.set(
          `${element.getAttribute("family") ?? element.name} ${element.getAttribute("name")}`,
          element,
        );
    }
  }

  findListStyle(name: string | undefined): XmlElement | undefined {
    return this.#elements.get(`list-style ${name}`);
  }

  /** The style of `family` that the `style-name` attribute of `element` names. */
  getElementStyle(element: XmlElement, family: string): OdfStyle {
    return this.#resolveStyle(family, element.getAttribute("style-name"), 0);
  }

  #resolveStyle(family: string, name: string | undefined, depth: number): OdfStyle {
    if (name === undefined || depth > MAX_INHERITANCE_DEPTH) return {};
    const key = `${family} ${name}`;
    return this.#resolved.getOrInsertComputed(key, () => {
      const element = this.#elements.get(key);
      const parent = this.#resolveStyle(family, element?.getAttribute("parent-style-name"), depth + 1);
      return mergeStyles(parent, readStyle(element, name.replaceAll("_20_", " ")));
    });
  }
}

function readStyle(element: XmlElement | undefined, name: string): OdfStyle {
  const text = element?.findChild("text-properties");
  const testProperty = (property: string, pattern: RegExp) => {
    const value = text?.getAttribute(property);
    return value === undefined ? undefined : pattern.test(value);
  };
  const readColor = (properties: XmlElement | undefined, property: string) =>
    /^#(\w{6})$/.exec(properties?.getAttribute(property) ?? "")?.[1]?.toUpperCase();
  // Such as `super 58%` or `-33% 58%`.
  const position = text?.getAttribute("text-position");
  const isHidden =
    element?.findChild("table-properties")?.getAttribute("display") === "false" ||
    element?.findChild("drawing-page-properties")?.getAttribute("visibility") === "hidden" ||
    (testProperty("font-size", /pt$/) && (text?.getNumber("font-size") ?? Infinity) <= MAX_INVISIBLE_POINTS);
  return {
    isBold: testProperty("font-weight", /^(?:bold|[6-9]00)$/),
    isItalic: testProperty("font-style", /^(?:italic|oblique)$/),
    isStruck: testProperty("text-line-through-style", /^(?!none)/),
    isMonospace:
      name === "Standard" ? false : isMonospaceFont(text?.getAttribute("font-name")?.replace(/(?<!\d)\d+$/, "")),
    isHidden: isHidden || testProperty("display", /^none$/),
    script: position
      ? /^(?:super|[1-9])/.test(position)
        ? "sup"
        : /^(?:sub|-)/.test(position)
          ? "sub"
          : "none"
      : undefined,
    color: readColor(text, "color"),
    backgroundColor: element?.elements.map((properties) => readColor(properties, "background-color")).findLast(Boolean),
    headingLevel: name === "Title" ? 1 : Number(/^Heading ([1-9])$/.exec(name)?.[1]) || undefined,
    role: getStyleRole(name),
    listStyleName: element?.getAttribute("list-style-name"),
    isTableHeading: name === "Table Heading" || undefined,
  };
}
