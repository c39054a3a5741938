import type { Blockquote, ListItem, Nodes, Parents, Root, RootContent, Table } from "mdast";
import type { Handle, Info, State } from "mdast-util-to-markdown";
import type { Options } from "remark-stringify";
import { type ConversionContext, recordGrowth } from "./context.js";
import type { Flow } from "./nodes.js";
import { PhrasingSerializer, UNTRACKED_POSITION } from "./stringify-phrasing.js";

declare module "mdast" {
  interface RootData {
    serializer?: FlowSerializer;
  }
}

export interface SerializedBlock {
  node: RootContent;
  markdown: string;
  tight: boolean;
}

const DELIMITER_CELLS = { none: " --- |", left: " :-- |", center: " :-: |", right: " --: |" };

const UNTRACKED: ReturnType<State["createTracker"]> = {
  current: () => UNTRACKED_POSITION,
  move: (value) => value ?? "",
  shift() {},
};
const createTracker = () => UNTRACKED;

/** The state of one remark-stringify run. */
export class FlowSerializer {
  /** Each top-level block and list item. */
  readonly blocks: SerializedBlock[] = [];
  readonly #items = new Map<ListItem, string>();
  readonly #phrasing: PhrasingSerializer;

  constructor(private readonly context: ConversionContext) {
    this.#phrasing = new PhrasingSerializer(context);
  }

  /** Returns undefined for a type that has a default handler. */
  stringifyNode(node: Nodes, parent: Parents | undefined, state: State, info: Info): string | undefined {
    switch (node.type) {
      case "paragraph": {
        const line = this.#phrasing.stringifyContent(node, state, "\n");
        return line.includes("]:") ? escapeDefinitions(line) : line;
      }
      case "heading": {
        const line = this.#phrasing.stringifyContent(node, state, " ");
        return `${"#".repeat(node.depth)} ${line.endsWith("#") ? line.replace(/(?<=^| )#+$/, "\\$&") : line}`;
      }
      case "listItem":
        return this.#stringifyListItem(node, state, info);
      case "table":
        return this.#stringifyTable(node, state);
      case "blockquote":
        return this.#indentContainer(node, state, info, "> ", "> ");
      case "thematicBreak":
        return "---";
      default:
        return this.#phrasing.stringifyNode(node, parent, state, info.before, info.after);
    }
  }

  stringifyRoot(tree: Root, state: State, info: Info): void {
    for (const node of tree.children) {
      const markdown = this.stringifyNode(node, tree, state, info) ?? state.handle(node, tree, state, info);
      if (node.type === "list") {
        for (const [i, item] of node.children.entries())
          this.blocks.push({ node: item, markdown: this.#items.get(item) ?? "", tight: i > 0 });
      } else {
        this.blocks.push({ node, markdown, tight: false });
        state.bulletLastUsed = undefined;
      }
    }
  }

  #stringifyTable(node: Table, state: State): string {
    const lines = node.children.map((row) =>
      formatTableRow(row.children.map((cell) => escapePipes(this.#phrasing.stringifyContent(cell, state, " ")))),
    );
    const delimiters = node.children[0]?.children.map((_, x) => DELIMITER_CELLS[node.align?.[x] ?? "none"]) ?? [];
    lines.splice(1, 0, `|${delimiters.join("")}`);
    return lines.join("\n");
  }

  #stringifyListItem(node: ListItem, state: State, info: Info): string {
    const marker = `${node.data?.number ?? ""}${state.bulletCurrent} `;
    const checkbox = node.checked == null ? "" : node.checked ? "[x] " : "[ ] ";
    const markdown = this.#indentContainer(node, state, info, marker + checkbox, " ".repeat(marker.length));
    if (state.stack.length === 1) this.#items.set(node, markdown);
    return markdown;
  }

  #indentContainer(node: ListItem | Blockquote, state: State, info: Info, first: string, rest: string): string {
    return state.indentLines(state.containerFlow(node, info), (line, index, blank) => {
      const fullPrefix = index === 0 ? first : rest;
      const prefix = blank ? fullPrefix.trimEnd() : fullPrefix;
      recordGrowth(this.context, prefix.length, "indentation");
      return prefix + line;
    });
  }
}

const stringifyRoot: Handle = (tree: Root, _parent, state, info) => {
  const serializer = tree.data?.serializer as FlowSerializer;
  serializer.stringifyRoot(tree, Object.assign(state, { serializer, createTracker }), info);
  return "";
};

const stringifyNode: Handle = (node: Nodes, parent, state, info) =>
  (state as State & { serializer: FlowSerializer }).serializer.stringifyNode(node, parent, state, info) ?? "";

const HANDLED_TYPES =
  `paragraph heading listItem table blockquote thematicBreak link strong emphasis delete sup sub image
  inlineCode formula break`.split(/\s+/);

/** Options for remark-stringify, which must receive a root whose `data` has a `serializer`. */
export const STRINGIFY_OPTIONS: Options = {
  bullet: "-",
  rule: "*",
  handlers: { ...Object.fromEntries(HANDLED_TYPES.map((type) => [type, stringifyNode])), root: stringifyRoot },
  join: [countBlankLines],
};

/**
 * No blank line between items, or between a paragraph and its nested list. An ordered list can interrupt a paragraph
 * only if it starts at 1.
 */
function countBlankLines(
  left: { type: string },
  right: Flow | ListItem | { type: string },
  parent: { type: string },
): number {
  if (parent.type === "list") return 0;
  const interrupts = right.type === "list" && "ordered" in right && (!right.ordered || right.start === 1);
  return parent.type === "listItem" && left.type === "paragraph" && interrupts ? 0 : 1;
}

/** `[label]:` at the start of a line would parse as a footnote or link definition. */
function escapeDefinitions(paragraph: string): string {
  const line = paragraph.replace(/^(\[\^[\w-]+\]):/gm, "$1\\:");
  return /^\[(?!\^)(?:\\.|[^[\]\\]){0,999}\]:/.test(line) ? `\\${line}` : line;
}

export const formatTableRow = (cells: readonly string[]) => `| ${cells.join(" | ")} |`;

/** A pipe ends a cell even inside code, unless a backslash that is not itself escaped comes before it. */
export function escapePipes(cell: string): string {
  return cell.includes("|") ? cell.replace(/\\.|\|/g, (match) => (match === "|" ? "\\|" : match)) : cell;
}
