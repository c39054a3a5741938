import type { XmlElement } from "../../archive/xml.js";

/** The layout and master from which the placeholders of a slide inherit their position and bullets. */
export interface SlideTemplate {
  layout: XmlElement | undefined;
  master: XmlElement | undefined;
}

export const findPlaceholder = (shape: XmlElement): XmlElement | undefined =>
  shape.elements[0]?.findChild("nvPr")?.findChild("ph");

/** The type of the master's placeholder that this one inherits from. */
export function getPlaceholderType(placeholder: XmlElement): string {
  const type = placeholder.getAttribute("type") ?? "body";
  return type === "ctrTitle" ? "title" : /^(?:title|dt|ftr|hdr|sldNum|sldImg)$/.test(type) ? type : "body";
}

const placeholderCache = new WeakMap<XmlElement, Map<string, XmlElement>>();

/** The placeholder shapes of a layout or master, by `idx` and by type. */
function indexPlaceholders(template: XmlElement): Map<string, XmlElement> {
  const shapes = new Map<string, XmlElement>();
  for (const shape of template.listDescendants("sp")) {
    const placeholder = findPlaceholder(shape);
    if (!placeholder) continue;
    shapes.getOrInsert(placeholder.getAttribute("idx") ?? "0", shape);
    shapes.getOrInsert(getPlaceholderType(placeholder), shape);
  }
  return shapes;
}

/** The shapes that `placeholder` inherits from, and their list styles, nearest first. */
export function findInheritance(
  placeholder: XmlElement,
  { layout, master }: SlideTemplate,
): { shapes: XmlElement[]; listStyles: (XmlElement | undefined)[] } {
  const findShape = (template: XmlElement | undefined, key: string) =>
    template && placeholderCache.getOrInsertComputed(template, indexPlaceholders).get(key);
  const type = getPlaceholderType(placeholder);
  const shapes = [
    findShape(layout, placeholder.getAttribute("idx") ?? type) ?? findShape(layout, type),
    findShape(master, type),
  ].filter((shape) => shape !== undefined);
  const listStyles = shapes.map((shape) => shape.findChild("txBody")?.findChild("lstStyle"));
  if (type === "body" && placeholder.getAttribute("type") !== "subTitle")
    listStyles.push(master?.findChild("txStyles")?.findChild("bodyStyle"));
  return { shapes, listStyles };
}
