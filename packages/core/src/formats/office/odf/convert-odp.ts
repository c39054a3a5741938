import type { XmlElement } from "../../archive/xml.js";
import type { ArchiveConverter } from "../../format.js";
import { FlowBuilder } from "../html/flow.js";
import { InlineBuilder } from "../html/inline.js";
import { type Box, convertSlides, isOffSlide, orderShapes, type Shape, type Slide } from "../slides.js";
import { OdfTextReader } from "./read-text.js";

const POINTS_PER_UNIT: Record<string, number> = { cm: 72 / 2.54, mm: 72 / 25.4, in: 72, pc: 12, pt: 1, px: 0.75 };
/** These placeholders repeat on every slide. */
const RUNNING_CLASS = /^(?:header|footer|date-time|page-number|page)$/;

/** Converts each visible slide of an OpenDocument presentation. */
export const convertOdp: ArchiveConverter = (archive, options) => {
  const root = archive.readXml("content.xml");
  const namedStyles = archive.findXml("styles.xml");
  const reader = new OdfTextReader(archive, namedStyles);
  reader.styles.addStyles(root.findChild("automatic-styles"));
  const pages = root.findChild("body")?.listDescendants("page") ?? [];
  const layoutName = namedStyles?.findDescendant("master-page")?.getAttribute("page-layout-name");
  const layout = namedStyles
    ?.listDescendants("page-layout")
    .find((element) => element.getAttribute("name") === layoutName)
    ?.findChild("page-layout-properties");
  const [width, height] = [readLength(layout, "page-width"), readLength(layout, "page-height")];
  const readSlide = (index: number): Slide | undefined => {
    const page = pages[index] as XmlElement;
    if (reader.styles.getElementStyle(page, "drawing-page").isHidden) return undefined;
    const notes = page.findChild("notes");
    return {
      shapes: readShapes(page, reader).filter(({ box, isTitle }) => isTitle || !isOffSlide(box, width, height)),
      notes: notes ? readShapes(notes, reader).flatMap(({ content }) => content) : [],
    };
  };
  return convertSlides(pages.length, readSlide, archive.findXml("meta.xml"), options);
};

function readShapes(parent: XmlElement, reader: OdfTextReader): Shape[] {
  return parent.elements.flatMap((element): Shape | Shape[] => {
    const className = element.getAttribute("class") ?? "";
    if (RUNNING_CLASS.test(className) || element.getAttribute("display") === "none") return [];
    if (element.name === "g")
      return { content: orderShapes(readShapes(element, reader)).flatMap(({ content }) => content) };
    if (className !== "title") return { content: reader.convertElements([element]), box: findBox(element) };
    const title = new InlineBuilder();
    for (const paragraph of element.listDescendants("p")) {
      reader.appendParagraphText(paragraph, title);
      title.appendText(" ", {});
    }
    const flow = new FlowBuilder();
    flow.appendParagraph(title, { headingLevel: 2 });
    return { content: flow.build(), isTitle: true };
  });
}

/** In points. `NaN` if it is missing. */
function readLength(element: XmlElement | undefined, name: string): number {
  const length = element?.getAttribute(name) ?? "";
  return Number.parseFloat(length) * (POINTS_PER_UNIT[length.slice(-2)] ?? Number.NaN);
}

function findBox(shape: XmlElement): Box | undefined {
  const [left, top] = [readLength(shape, "x"), readLength(shape, "y")];
  const box = { left, top, right: left + readLength(shape, "width"), bottom: top + readLength(shape, "height") };
  return Number.isNaN(box.right + box.bottom) ? undefined : box;
}
