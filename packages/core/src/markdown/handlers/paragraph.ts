import type { Element } from "hast";
import type { Data, List, Paragraph, PhrasingContent, RootContent } from "mdast";
import { BlockData, type ConversionContext, type ElementHandler, type Scope, SPACE } from "../context.js";
import { BOUNDARY, type Flow, isFlow, isVisible } from "../nodes.js";
import { toPhrasing } from "../phrasing.js";

/** A class, to avoid V8's pretenuring (see `createPageArray`): instances are many, and each retains the source tree. */
class ParagraphNode implements Paragraph {
  readonly type = "paragraph";
  readonly children: PhrasingContent[];
  readonly data: Data;

  /** `last` is the last visible one of `leaves`. */
  constructor(leaves: readonly PhrasingContent[], source: Data["source"], last: PhrasingContent) {
    this.children = toPhrasing(leaves);
    this.data = new BlockData(source, last.data?.annotationCount);
  }
}

const isRecordList = (node: Flow | undefined): node is List & { data: Data } =>
  node?.type === "list" && node.data?.isRecordList === true;

/** Groups the leaves between blocks into paragraphs. Two consecutive breaks or display math end a paragraph. */
export function toFlow(nodes: readonly RootContent[], element?: Element): Flow[] {
  const flow: Flow[] = [];
  let run: PhrasingContent[] = [];
  let last: PhrasingContent | undefined;
  let followsBreak = false;
  const source = element?.data?.source;
  for (let i = 0; i < nodes.length; i++) {
    const node = nodes[i] as RootContent;
    const { type } = node;
    const isBlock = type !== "text" && isFlow(node);
    const isDisplayMath = type === "formula" && node.display;
    if (isBlock || isDisplayMath || (type === "break" && followsBreak)) {
      if (last) flow.push(new ParagraphNode(run, source, last));
      if (run.length > 0) run = [];
      last = undefined;
    }
    if (isBlock) appendBlock(flow, node as Flow);
    else if (isDisplayMath) flow.push(new ParagraphNode([node], source, node));
    // `toPhrasing` would trim a space at the start.
    else if (node !== SPACE || run.length > 0) run.push(node as PhrasingContent);
    if (type === "break") followsBreak = true;
    else if (!isBlock && node !== SPACE && (type !== "text" || isVisible(node.value))) {
      if (!isDisplayMath) last = node as PhrasingContent;
      followsBreak = false;
    }
  }
  if (last) flow.push(new ParagraphNode(run, source, last));
  return flow;
}

function appendBlock(flow: Flow[], node: Flow): void {
  const previous = isRecordList(node) ? flow.at(-1) : undefined;
  if (isRecordList(previous)) for (const item of (node as List).children) previous.children.push(item);
  else if (node !== BOUNDARY) flow.push(node);
}

export function convertToFlow(element: Element, context: ConversionContext, scope?: Partial<Scope>): Flow[] {
  return toFlow(context.convert(element.children, scope), element);
}

export const ensureBoundary = (flow: Flow[]): Flow[] => (flow.length > 0 ? flow : [BOUNDARY]);

/** For a block element with no Markdown equivalent. */
export const convertContainer: ElementHandler = (element, context) => ensureBoundary(convertToFlow(element, context));

/** Flattens blocks to lines of phrasing, for table cells and headings, which allow no flow content. */
export function toLines(flow: readonly RootContent[]): PhrasingContent[][] {
  if (flow.length === 1 && flow[0]?.type === "paragraph") return [flow[0].children];
  return flow.flatMap((node): PhrasingContent[][] => {
    switch (node.type) {
      case "paragraph":
      case "heading":
        return [node.children];
      case "code":
        return node.value
          .split("\n")
          .filter(isVisible)
          .map((value) => [{ type: "inlineCode", value: value.trimEnd() }]);
      case "listItem": {
        const lines = toLines(node.children);
        const checkbox = node.checked == null ? "" : node.checked ? "☑ " : "☐ ";
        lines[0] = joinLines([[], lines[0] ?? []], {
          type: "text",
          value: (node.data?.number === undefined ? "• " : `${node.data.number}. `) + checkbox,
        });
        return lines;
      }
      case "tableRow":
        return [
          joinLines(
            node.children.map((cell) => cell.children),
            { type: "text", value: "; " },
          ),
        ];
      default:
        return "children" in node ? toLines(node.children) : [];
    }
  });
}

export function joinLines(lines: readonly PhrasingContent[][], separator: PhrasingContent): PhrasingContent[] {
  if (lines.length === 1 && lines[0]) return lines[0];
  const joined: PhrasingContent[] = [];
  for (const node of lines.flatMap((line, i) => (i > 0 ? [separator, ...line] : line))) {
    const last = joined.at(-1);
    // Adjacent text nodes are merged, because `escapeText` sees one node at a time.
    if (node.type === "text" && last?.type === "text")
      joined[joined.length - 1] = { type: "text", value: last.value + node.value };
    else joined.push(node);
  }
  return joined;
}
