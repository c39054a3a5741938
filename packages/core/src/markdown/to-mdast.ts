import type { Element, ElementContent, Root as HastRoot } from "hast";
import type { State } from "hast-util-to-mdast";
import type { Root, RootContent } from "mdast";
import { createLimitError } from "../failure.js";
import { isStruckThrough } from "../html/repair/strikethrough.js";
import {
  type Annotation,
  type ConversionContext,
  getClassName,
  getStyle,
  type MarkdownOptions,
  recordAnchor,
  type Scope,
  SPACE,
} from "./context.js";
import { convertByDefault } from "./handlers/default.js";
import { findStyleHandler, TAG_HANDLERS } from "./handlers/index.js";
import { joinFormulaLines } from "./handlers/math.js";
import { toFlow } from "./handlers/paragraph.js";
import { appendText, areSeparateWords } from "./handlers/text.js";
import { type Flow, Mark, toPlainText } from "./nodes.js";

const MAX_BLOCKS = 150_000;

/** The key of the `ConversionContext` in a file's `data`. A symbol, so that a plugin that clones `data` skips it. */
export const CONTEXT = Symbol("context");

export class Converter implements ConversionContext {
  scope = createScope();
  readonly annotations: Annotation[] = [];
  readonly deferredFootnotes: Element[] = [];
  cellCount = 0;
  readonly growth = { addresses: 0, indentation: 0 };
  state: State | undefined;

  constructor(
    readonly options: MarkdownOptions,
    readonly sourceLength: number,
  ) {}

  convert(nodes: readonly ElementContent[], changes?: Partial<Scope>): RootContent[] {
    const outer = this.scope;
    if (changes) this.scope = createScope(outer, changes);
    const content = convertNodes(nodes, this);
    this.scope = outer;
    return content;
  }
}

/** Lists every field, so that all scopes share one hidden class. */
const createScope = (outer?: Scope, changes: Partial<Scope> = {}): Scope => ({
  marks: changes.marks ?? outer?.marks ?? 0,
  href: "href" in changes ? changes.href : outer?.href,
  nesting: changes.nesting ?? outer?.nesting ?? 0,
  inHeading: changes.inHeading ?? outer?.inHeading ?? false,
  inSignature: changes.inSignature ?? outer?.inSignature ?? false,
  preservesNewlines: changes.preservesNewlines ?? outer?.preservesNewlines ?? false,
});

/** The unified transformer from hast to mdast. */
export function convertRoot(tree: HastRoot, file: { data: object }): Root {
  const context = (file.data as { [CONTEXT]: ConversionContext })[CONTEXT];
  const flow = toFlow(context.convert(tree.children as ElementContent[]));
  for (const definition of context.deferredFootnotes) flow.push(...toFlow(context.convert([definition])));
  const blockCount = flow.reduce((sum, node) => sum + (node.type === "list" ? node.children.length : 1), 0);
  if (blockCount > MAX_BLOCKS) throw createLimitError("blocks", MAX_BLOCKS, "headings, paragraphs and list items");
  return { type: "root", children: removeRedundantBreaks(flow).filter(isNotDuplicateTitle) };
}

function convertNodes(nodes: readonly ElementContent[], context: ConversionContext): RootContent[] {
  const content: RootContent[] = [];
  let previous: Element | undefined;
  for (let i = 0; i < nodes.length; i++) {
    const node = nodes[i] as ElementContent;
    if (node.type !== "element") {
      const formula = i + 2 < nodes.length ? joinFormulaLines(nodes, i) : undefined;
      if (formula) i = formula.end;
      appendText(content, formula?.text ?? node.value, context);
      previous = undefined;
      continue;
    }
    const converted = convertElement(node, context);
    if (nodes.length === 1) return converted;
    if (previous && areSeparateWords(previous, content.at(-1), node, converted[0])) content.push(SPACE);
    for (let j = 0; j < converted.length; j++) content.push(converted[j] as RootContent);
    previous = node;
  }
  return content;
}

function convertElement(element: Element, context: ConversionContext): RootContent[] {
  const outer = context.scope;
  const source = element.data?.source;
  recordAnchor(element, context);
  if (hasPreformattedStyle(element)) context.scope = createScope(outer, { preservesNewlines: true });
  if (source && source.attrs.length > 0 && isStruckThrough(source))
    context.scope = createScope(context.scope, { marks: outer.marks | Mark.delete });
  const handler = findStyleHandler(element) ?? TAG_HANDLERS.get(element.tagName) ?? convertByDefault;
  const content = handler(element, context);
  context.scope = outer;
  return content;
}

function hasPreformattedStyle(element: Element): boolean {
  const style = getStyle(element);
  return getClassName(element).includes("whitespace-pre") || (style !== "" && /white-space:\s*pre/.test(style));
}

/** A thematic break is redundant at the start or end, or next to a heading, a footnote definition or another break. */
function removeRedundantBreaks(flow: Flow[]): Flow[] {
  const isDivider = (node: Flow | undefined) => !node || node.type === "heading" || node.type === "footnoteDefinition";
  const single = flow.filter((node, i) => node.type !== "thematicBreak" || flow[i - 1]?.type !== node.type);
  return single.filter(
    (node, i) => node.type !== "thematicBreak" || !(isDivider(single[i - 1]) || isDivider(single[i + 1])),
  );
}

/** Themes and mobile layouts often repeat the `<h1>` in the next heading. */
function isNotDuplicateTitle(node: Flow, i: number, flow: Flow[]): boolean {
  const title = flow[i - 1];
  if (node.type !== "heading" || title?.type !== "heading" || title.depth !== 1) return true;
  return toPlainText([node]).toLowerCase() !== toPlainText([title]).toLowerCase();
}
