import type { Element } from "../../html/tree.js";
import type { XmlElement } from "../archive/xml.js";
import { MAX_INVISIBLE_POINTS } from "./hidden.js";
import { FlowBuilder, type ListMarker } from "./html/flow.js";
import { filterLinkTarget, InlineBuilder, isMonospaceFont, type TextStyle } from "./html/inline.js";
import { clampListDepth, formatListNumber, ListCounters } from "./html/list-counters.js";
import { convertEquation } from "./omml.js";
import { listResolvedChildren, type Relationships } from "./relationships.js";

export interface TextBodyOptions {
  relationships?: Relationships;
  /** The list styles that the shape inherits from its layout and master, nearest first. */
  listStyles?: readonly (XmlElement | undefined)[];
  /** The element whose `a:solidFill` is behind the text. */
  background?: XmlElement | undefined;
  /** Joins all the paragraphs into one heading. */
  headingLevel?: number;
}

/** In thousandths of a percent. */
const MIN_VISIBLE_ALPHA = 5000;

/** Converts DrawingML text, which slides, their tables, diagrams and the text boxes of a sheet share. */
export function convertTextBody(body: XmlElement, options: TextBodyOptions = {}): Element[] {
  const { headingLevel, listStyles = [] } = options;
  const flow = new FlowBuilder();
  const counters = new ListCounters();
  const heading = new InlineBuilder();
  for (const paragraph of body.listChildren("p")) {
    const content = headingLevel ? heading : new InlineBuilder();
    appendRuns(paragraph, content, options);
    if (headingLevel) content.appendText(" ", {});
    else if (content.findPlainText()?.trim() !== "")
      flow.appendParagraph(content, {
        marker: findMarker(paragraph.findChild("pPr"), [body.findChild("lstStyle"), ...listStyles], counters),
      });
  }
  if (headingLevel) flow.appendParagraph(heading, { headingLevel });
  return flow.build();
}

function appendRuns(parent: XmlElement, content: InlineBuilder, options: TextBodyOptions): void {
  for (const child of listResolvedChildren(parent)) {
    if (child.name === "br") content.appendText("\n", {});
    else if (child.name === "m") appendRuns(child, content, options);
    else if (child.name.startsWith("oMath"))
      for (const formula of convertEquation(child)) content.appendElement(formula);
    else if (child.name === "r" || child.name === "fld") {
      const properties = child.findChild("rPr");
      const href = filterLinkTarget(options.relationships?.findUrl(properties?.findChild("hlinkClick")));
      content.appendText(child.findChild("t")?.text ?? "", properties ? readStyle(properties, options) : {}, href);
    }
  }
}

function readStyle(properties: XmlElement, { background }: TextBodyOptions): TextStyle {
  const baseline = properties.getNumber("baseline");
  const fill = properties.findChild("solidFill");
  const isTransparent =
    properties.findChild("noFill") !== undefined ||
    ((fill?.findDescendant("alpha")?.getNumber("val") ?? Infinity) < MIN_VISIBLE_ALPHA &&
      !fill?.findDescendant("alpha")?.getAttribute("val")?.endsWith("%"));
  const color = getColorKey(fill);
  const isUnfilled =
    isTransparent || (color !== undefined && color === getColorKey(background?.findChild("solidFill")));
  return {
    isBold: properties.hasFlag("b"),
    isItalic: properties.hasFlag("i"),
    isStruck: /^(?:sng|dbl)/.test(properties.getAttribute("strike") ?? ""),
    isMonospace: isMonospaceFont(properties.findChild("latin")?.getAttribute("typeface")),
    // An outline shows text that has no fill.
    isHidden:
      properties.getNumber("sz") <= MAX_INVISIBLE_POINTS * 100 ||
      (isUnfilled && !properties.findChild("ln")?.findChild("solidFill")),
    script: baseline > 0 ? "sup" : baseline < 0 ? "sub" : undefined,
  };
}

/** Identifies a fill's color, unless a transform such as `lumMod` changes it. */
function getColorKey(fill: XmlElement | undefined): string | undefined {
  const [color] = fill?.elements ?? [];
  return color?.elements.length === 0 ? color.getAttribute("val")?.toUpperCase() : undefined;
}

function findMarker(
  properties: XmlElement | undefined,
  listStyles: readonly (XmlElement | undefined)[],
  counters: ListCounters,
): ListMarker | undefined {
  const depth = clampListDepth(properties?.getNumber("lvl") ?? 0);
  const bullet = [properties, ...listStyles.map((style) => style?.findChild(`lvl${depth + 1}pPr`))]
    .flatMap((level) => level?.elements ?? [])
    .find(({ name }) => /^bu(?:None|Char|AutoNum|Blip)$/.test(name));
  if (bullet?.name !== "buAutoNum") {
    counters.restartLevel(depth);
    return bullet && bullet.name !== "buNone" ? { depth } : undefined;
  }
  // Such as `arabicPeriod` or `alphaLcParenBoth`.
  const scheme = bullet.getAttribute("type") ?? "";
  const style = scheme.startsWith("alpha") ? "a" : scheme.startsWith("roman") ? "i" : "1";
  const number = formatListNumber(
    counters.countItem(depth, bullet.getNumber("startAt") || 1),
    scheme.includes("Uc") ? style.toUpperCase() : style,
  );
  return { depth, label: scheme.endsWith("Both") ? `(${number})` : number + (scheme.endsWith("ParenR") ? ")" : ".") };
}
