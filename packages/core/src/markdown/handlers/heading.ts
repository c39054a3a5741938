import type { Element } from "hast";
import type { Heading, PhrasingContent } from "mdast";
import { isIndexEntry } from "../block-ranges.js";
import {
  type ConversionContext,
  createBlockData,
  type ElementHandler,
  findDescendant,
  isAnchor,
  readAttribute,
  SPACE,
} from "../context.js";
import { BOUNDARY } from "../nodes.js";
import { getSamePageFragment } from "../url.js";
import { convertToFlow, joinLines, toLines } from "./paragraph.js";

export const convertHeading: ElementHandler = (element, context) => {
  const annotationsBefore = context.annotations.length;
  const flow = convertToFlow(element, context, { inHeading: true, marks: 0, nesting: context.scope.nesting + 1 });
  const children = removeLineBreaks(joinLines(toLines(flow), SPACE));
  if (children.length === 0) return [BOUNDARY];
  const depth = Number(element.tagName[1]) as Heading["depth"];

  const anchor = findHeadingAnchor(element, context, annotationsBefore);
  const data = createBlockData(element, context);
  data.fields = anchor ? { level: depth, anchors: [anchor] } : { level: depth };
  return [{ type: "heading", depth, children, data }];
};

/** `start` is the index of the first annotation inside the heading. */
function findHeadingAnchor(heading: Element, { annotations, options }: ConversionContext, start: number) {
  // The permalink identifies which of the anchors in or just before the heading belongs to it.
  const permalink = findDescendant(heading, isLink);
  const fragment = permalink && getSamePageFragment(readAttribute(permalink, "href"), options.baseUrl);
  if (
    fragment &&
    annotations.slice(Math.max(0, start - 4)).some((entry) => isAnchor(entry) && entry.anchor === fragment)
  )
    return fragment;
  return (
    heading.data?.id ||
    annotations
      .slice(start)
      .filter(isAnchor)
      .find((entry) => !isIndexEntry(entry))?.anchor
  );
}

const isLink = (element: Element) => element.tagName === "a" && readAttribute(element, "href") !== undefined;

function removeLineBreaks(nodes: PhrasingContent[]): PhrasingContent[] {
  if (nodes.length === 1 && nodes[0]?.type === "text") return nodes;
  const lines: PhrasingContent[][] = [[]];
  for (const node of nodes) {
    if (node.type === "break") lines.push([]);
    else lines.at(-1)?.push("children" in node ? { ...node, children: removeLineBreaks(node.children) } : node);
  }
  return joinLines(lines, SPACE);
}
