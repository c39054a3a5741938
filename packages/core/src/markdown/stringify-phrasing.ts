import type { Delete, Emphasis, InlineCode, Link, Nodes, Parents, PhrasingContent, Strong } from "mdast";
import type { State } from "mdast-util-to-markdown";
import { type ConversionContext, recordGrowth } from "./context.js";
import { escapeText, escapeUrl, hasDollarPair } from "./escape.js";
import type { Formula } from "./nodes.js";

/** No handler uses the line and column, so they are not tracked. */
export const UNTRACKED_POSITION = { now: { line: 1, column: 1 }, lineShift: 0 };

const ATTENTION = {
  strong: { tag: "strong", markers: ["**", "__"] },
  emphasis: { tag: "em", markers: ["*", "_"] },
  delete: { tag: "del", markers: ["~~"] },
};

const isSpace = (character: string) => /^\s?$/.test(character);
/** Parsers disagree on whether a non-ASCII symbol is punctuation, so each use assumes the worst case. */
const isPunctuation = (character: string) => /[\p{P}!-/:-@[-`{-~]/u.test(character);
const isFlanking = (inner: string, outer: string, marker: string) =>
  !isSpace(inner) &&
  inner !== marker &&
  outer !== marker &&
  (isSpace(outer) || isPunctuation(outer) || (marker !== "_" && /[\p{L}\p{N}\p{M}]/u.test(inner)));

const FIRST_CHARACTERS: Partial<Record<PhrasingContent["type"], string>> = {
  strong: "*",
  emphasis: "*",
  delete: "~",
  sup: "<",
  sub: "<",
  link: "[",
  footnoteReference: "[",
  image: "!",
  inlineCode: "`",
  formula: "$",
};

/** The first output character of `node`, needed to escape the text before it. */
function getFirstCharacter(node: PhrasingContent, inCell: boolean): string {
  if (node.type === "text") return node.value.slice(0, (node.value.codePointAt(0) ?? 0) > 0xffff ? 2 : 1);
  return node.type === "break" ? (inCell ? "<" : "\n") : (FIRST_CHARACTERS[node.type] ?? "");
}

const getLastCharacter = (text: string) => text.slice((text.codePointAt(text.length - 2) ?? 0) > 0xffff ? -2 : -1);

/** Only a remark plugin sets a link's or an image's title. */
const formatTitle = (title: Link["title"]) =>
  title ? ` "${title.replace(/\s+/g, " ").replace(/["\\&]/g, "\\$&")}"` : "";

/** Serializes the content of paragraphs, headings and cells. */
export class PhrasingSerializer {
  #inLink = false;
  #inCell = false;
  #escapeDollars = false;

  constructor(private readonly context: ConversionContext) {}

  /** `before` is the output character that precedes `node`. */
  stringifyContent(node: Parents, state: State, before: string): string {
    const { growth } = this.context;
    const { addresses } = growth;
    this.#inCell = node.type === "tableCell";
    this.#escapeDollars = false;
    const after = this.#inCell ? " " : "\n";
    const markdown = this.#stringifyChildren(node, state, before, after);
    if (!markdown.includes("$") || !hasDollarPair(toDollarText(node))) return markdown;
    this.#escapeDollars = true;
    growth.addresses = addresses;
    return this.#stringifyChildren(node, state, before, after);
  }

  /** Returns undefined for a type that has a default handler. */
  stringifyNode(
    node: Nodes,
    parent: Parents | undefined,
    state: State,
    before: string,
    after: string,
  ): string | undefined {
    switch (node.type) {
      case "text":
        return this.#escapeText(node.value, before, after, this.#inLink);
      case "link":
        return this.#stringifyLink(node, state);
      case "strong":
      case "emphasis":
      case "delete":
        return this.#stringifyAttention(node, state, before, after);
      case "sup":
      case "sub":
        return `<${node.type}>${this.#stringifyChildren(node, state, ">", "<")}</${node.type}>`;
      case "image":
        return `![${this.#escapeText(node.alt ?? "", "[", "]", true)}](${escapeUrl(node.url)}${formatTitle(node.title)})`;
      case "inlineCode":
        return this.#stringifyInlineCode(node);
      case "formula":
        return stringifyFormula(node, parent);
      case "break":
        return this.#inCell ? "<br>" : "  \n";
      default:
        return undefined;
    }
  }

  #escapeText(text: string, before: string, after: string, inLink: boolean): string {
    return escapeText(text, { before, after, inLink, escapeDollars: this.#escapeDollars });
  }

  /** Replaces `state.containerPhrasing`, whose position tracking and lookahead are not needed here. */
  #stringifyChildren(node: Parents, state: State, before: string, after: string): string {
    const { children } = node;
    let markdown = "";
    let previous = before;
    for (let i = 0; i < children.length; i++) {
      const child = children[i] as PhrasingContent;
      const isLast = i + 1 === children.length;
      const next = isLast ? after : getFirstCharacter(children[i + 1] as PhrasingContent, this.#inCell);
      const value =
        this.stringifyNode(child, node, state, previous, next) ??
        state.handle(child, node, state, { before: previous, after: next, ...UNTRACKED_POSITION });
      markdown += value;
      if (value && !isLast) previous = getLastCharacter(value);
    }
    return markdown;
  }

  /** Falls back to the HTML tag where no delimiter would be flanking, as between a CJK letter and a bracket. */
  #stringifyAttention(node: Strong | Emphasis | Delete, state: State, before: string, after: string): string {
    const { tag, markers } = ATTENTION[node.type];
    const edge = node.type === "delete" ? "~" : "*";
    const content = this.#stringifyChildren(node, state, edge, edge);
    for (const marker of markers) {
      const sign = marker.charAt(0);
      // An underscore would become part of an email autolink.
      if (sign === "_" && content.includes("@")) continue;
      if (isFlanking(content.charAt(0), before, sign) && isFlanking(content.slice(-1), after, sign))
        return marker + content + marker;
    }
    return `<${tag}>${content}</${tag}>`;
  }

  #stringifyLink(node: Link, state: State): string {
    recordGrowth(this.context, node.url.length);
    const url = escapeUrl(node.url);
    const only = node.children.length === 1 ? node.children[0] : undefined;
    if (only?.type === "text" && only.value === url && !node.title && /^https?:/.test(url)) return `<${url}>`;
    this.#inLink = true;
    const content = this.#stringifyChildren(node, state, "[", "]");
    this.#inLink = false;
    return `[${content}](${url}${formatTitle(node.title)})`;
  }

  #stringifyInlineCode({ value }: InlineCode): string {
    // A code span has no escapes: "]:" would form a link definition, and "\|" would lose its backslash.
    if ((this.#inLink && value.includes("]:")) || (this.#inCell && value.includes("\\|")))
      return `<code>${this.#escapeText(value, ">", "<", this.#inLink)}</code>`;
    if (!value.includes("`")) return `\`${value}\``;
    const runs = new Set(value.match(/`+/g));
    let fence = "`";
    while (runs.has(fence)) fence += "`";
    return /^`|`$/.test(value) ? `${fence} ${value} ${fence}` : fence + value + fence;
  }
}

function stringifyFormula({ value, display }: Formula, parent: Parents | undefined): string {
  if (!display || parent?.type !== "paragraph") return `$${value}$`;
  // An empty TeX group stops a parser without math support from parsing the line as a list, quote or heading.
  return `$$\n${/^(?:[-+*#>=~_|:]|\d+[.)] )/.test(value) ? "{}" : ""}${value}\n$$`;
}

/** The text of `node`, with `$$` for each formula and `.` for other markup. */
function toDollarText(node: Nodes): string {
  if (node.type === "text") return node.value;
  if (node.type === "formula") return "$$";
  if (node.type === "image") return `.${node.alt}.`;
  return "children" in node
    ? `.${node.children.map(toDollarText).join("")}${node.type === "paragraph" ? "" : "."}`
    : ".";
}
