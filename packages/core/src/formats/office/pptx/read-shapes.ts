import type { Element } from "../../../html/tree.js";
import type { Archive } from "../../archive/archive.js";
import type { XmlElement } from "../../archive/xml.js";
import { convertTextBody } from "../drawing-text.js";
import { convertGraphic } from "../graphics.js";
import { createImage } from "../html/inline.js";
import { createTable } from "../html/table.js";
import { listResolvedChildren, type Relationships } from "../relationships.js";
import { type Box, orderShapes, type Shape } from "../slides.js";
import { findInheritance, findPlaceholder, getPlaceholderType, type SlideTemplate } from "./placeholders.js";

interface SlideContext {
  archive: Archive;
  relationships: Relationships;
  /** Parses the layout and master on first use. */
  getTemplate(): SlideTemplate;
}

/** Reads the visible shapes of a slide or a group. A group is one shape, so its members stay together. */
export function readShapes(parent: XmlElement, context: SlideContext): Shape[] {
  return listResolvedChildren(parent).flatMap((element) => {
    if (!/^(?:sp|grpSp|graphicFrame|pic)$/.test(element.name)) return [];
    const properties = element.elements[0]?.findChild("cNvPr");
    const placeholder = findPlaceholder(element);
    const type = placeholder && getPlaceholderType(placeholder);
    // The date, footer and slide number repeat on every slide.
    if (properties?.hasFlag("hidden") || (type && type !== "title" && type !== "body")) return [];
    const inherited = placeholder && type === "body" ? findInheritance(placeholder, context.getTemplate()) : undefined;
    const box = [element, ...(inherited?.shapes ?? [])].map(findBox).find(Boolean);
    if (element.name === "pic") return { content: [createImage(properties?.getAttribute("descr"))], box };
    if (element.name === "grpSp")
      return { content: orderShapes(readShapes(element, context)).flatMap(({ content }) => content), box };
    if (element.name === "graphicFrame") return { content: convertFrame(element, context), box };
    const body = element.findChild("txBody");
    if (!body) return [];
    const content = convertTextBody(body, {
      relationships: context.relationships,
      listStyles: inherited?.listStyles,
      background: element.findChild("spPr"),
      ...(type === "title" && { headingLevel: 2 }),
    });
    return { content, box, isTitle: type === "title" };
  });
}

function findBox(shape: XmlElement): Box | undefined {
  const transform = (shape.findChild("spPr") ?? shape.findChild("grpSpPr") ?? shape).findChild("xfrm");
  const [offset, extent] = [transform?.findChild("off"), transform?.findChild("ext")];
  if (!offset || !extent) return undefined;
  const [left, top] = [offset.getNumber("x"), offset.getNumber("y")];
  return { left, top, right: left + extent.getNumber("cx"), bottom: top + extent.getNumber("cy") };
}

function convertFrame(frame: XmlElement, { archive, relationships }: SlideContext): Element[] {
  const graphic = frame.findDescendant("graphicData");
  const table = graphic?.findChild("tbl");
  if (!table) return graphic ? convertGraphic(graphic, archive, relationships) : [];
  const rows = table.listChildren("tr").map((row) =>
    row
      .listChildren("tc")
      .filter((cell) => !cell.hasFlag("hMerge") && !cell.hasFlag("vMerge"))
      .map((cell) => ({
        content: convertTextBody(cell.findChild("txBody") ?? cell, {
          relationships,
          background: cell.findChild("tcPr"),
        }),
        columnSpan: cell.getNumber("gridSpan") || 1,
        rowSpan: cell.getNumber("rowSpan") || 1,
      })),
  );
  return [createTable(rows, Number(table.findChild("tblPr")?.hasFlag("firstRow") ?? false))];
}
