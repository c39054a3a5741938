import {
  createBlockData,
  createClassPattern,
  createTextLeaf,
  type ElementHandler,
  findDescendant,
  getClassName,
  getTextContent,
  MAX_NESTING,
  readAttribute,
  SPACE,
} from "../context.js";
import { Mark } from "../nodes.js";
import { convertContainer, convertToFlow, ensureBoundary } from "./paragraph.js";

export const CALLOUT =
  createClassPattern(`admonition admonitionblock callout markdown-alert theme-admonition starlight-aside
  custom-block notecard alert-(?:info|warning|danger|success)`);

export const CALLOUT_TITLE =
  createClassPattern(`admonition-title admonitionHeading\\S* callout-title markdown-alert-title
  starlight-aside__title custom-block-title`);

export const convertBlockquote: ElementHandler = (element, context) => {
  const { nesting } = context.scope;
  // Docutils marks indented reference entries as a quotation, which would make them one block without anchors.
  const isIndentedReference = findDescendant(
    element,
    (child) => child.tagName === "dt" && readAttribute(child, "id") !== undefined,
  );
  if (nesting >= MAX_NESTING || isIndentedReference) return convertContainer(element, context);
  const children = convertToFlow(element, context, { nesting: nesting + 1 });
  return ensureBoundary(
    children.length > 0 ? [{ type: "blockquote", children, data: createBlockData(element, context) }] : [],
  );
};

/** Sites use the same class names for whole sections, whose headings must stay at the top level. */
export const convertCallout: ElementHandler = (element, context) =>
  findDescendant(element, (child) => /^h[12]$/.test(child.tagName))
    ? convertContainer(element, context)
    : convertBlockquote(element, context);

/** Converts a `<dt>`, `<summary>` or callout title to a bold line, and an API signature to code. */
export const convertLabel: ElementHandler = (element, context) => {
  const isSignature = /(?:^|\s)sig(?:\s|$)/.test(getClassName(element));
  if (!isSignature)
    return ensureBoundary(convertToFlow(element, context, { marks: context.scope.marks | Mark.strong }));
  return ensureBoundary(convertToFlow(element, context, { marks: Mark.code, inSignature: true }));
};

/** AsciiDoc gives a callout's type only in the `title` attribute of its icon. */
export const CALLOUT_ICON = createClassPattern("icon-(?:note|tip|important|caution|warning)");

export const convertCalloutIcon: ElementHandler = (element, context) => [
  createTextLeaf(readAttribute(element, "title") ?? "", context),
];

/** Forums start a quotation with an attribution, which their CSS displays as a block. */
export const convertCitation: ElementHandler = (element, context) => {
  const content = context.convert(element.children);
  return getTextContent(element).endsWith(":") ? [...content, SPACE] : content;
};

export const convertCaption: ElementHandler = (element, context) => {
  const flow = convertToFlow(element, context);
  for (const node of flow) if (node.type === "paragraph" && node.data) node.data.fields = { type: "figure" };
  return ensureBoundary(flow);
};
