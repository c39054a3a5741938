import { createBlockData, createLeafData, type ElementHandler, getChildElements } from "../context.js";
import { toFlow } from "./paragraph.js";
import { getRowGroups } from "./table-grid.js";

export const convertFootnoteMarker: ElementHandler = (element, context) => [
  {
    type: "footnoteReference",
    identifier: element.data?.footnote ?? "",
    data: { ...createLeafData(context), marks: 0, href: undefined },
  },
];

export const convertFootnoteDefinition: ElementHandler = (element, context) => {
  if (context.scope.nesting > 0) {
    context.deferredFootnotes.push(element);
    return [];
  }
  const identifier = element.data?.footnote ?? "";
  // Docutils renders each footnote as a table.
  const content =
    element.data?.source?.tagName === "table"
      ? getRowGroups(element).flat().flatMap(getChildElements)
      : element.children;
  const children = toFlow(context.convert(content, { nesting: 1 }), element);
  return [
    {
      type: "footnoteDefinition",
      identifier,
      children,
      data: { ...createBlockData(element, context), fields: { footnote: identifier } },
    },
  ];
};
