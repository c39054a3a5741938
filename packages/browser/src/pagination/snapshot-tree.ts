/** A node of a snapshot that has text or an image. Other nodes are kept as part of `prefix` or `endTag`. */
export interface SnapshotNode {
  prefix: string;
  startTag: string;
  endTag: string;
  children: SnapshotNode[];
  /** The tag name, role and first class: equal for the items of one list, and for one container in two snapshots. */
  signature: string;
  html: string;
  /** The text in the latest snapshot, without whitespace. */
  text: string;
  /** The image sources, which identify a node that has no text. */
  images: string;
  /** The text that was visible in any of the merged snapshots. */
  visibleText: string;
  isHidden: boolean;
  /** Whether it contains repeated elements, and so may be a list's container. */
  hasList: boolean;
  hasTabPanel: boolean;
  /** It is from an earlier snapshot, and no longer in the page. */
  isRetained?: boolean;
}

type NodeMarkup = Pick<SnapshotNode, "prefix" | "startTag" | "endTag" | "children">;

export const LIST_ITEM = /^(tr|li|dt|dd) /;
const HIDING_STYLE = / style="(display:none|opacity:0|visibility:hidden|clip:rect|position:absolute;left:-9999px)/;
const LOADING_MESSAGE = /^\W*loading\W*$/i;

const readAttribute = (startTag: string, name: string) => startTag.split(` ${name}="`, 2)[1]?.split('"', 1)[0] ?? "";

export function createElementNode(markup: NodeMarkup): SnapshotNode {
  const { prefix, startTag, endTag, children } = markup;
  const tag = /<([^\s>]+)/.exec(startTag)?.[1] ?? "";
  const role = readAttribute(startTag, "role");
  const isTabPanel = role === "tabpanel";
  const name = isTabPanel
    ? readAttribute(startTag, "id") + readAttribute(startTag, "aria-labelledby")
    : readAttribute(startTag, "class").split(" ", 1)[0];
  const isHidden = HIDING_STYLE.test(startTag);
  // Concatenation shares the children's strings, where `join` would copy them at each level.
  const joinChildFields = (field: "html" | "text" | "images" | "visibleText") =>
    children.reduce((result, child) => result + child[field], "");
  const signatures = children.flatMap((child) => child.signature || []);
  return {
    ...markup,
    signature: `${tag} ${role} ${name}`,
    html: prefix + startTag + joinChildFields("html") + endTag,
    text: tag === "head" ? "" : joinChildFields("text"),
    images: tag === "img" ? readAttribute(startTag, "src") : joinChildFields("images"),
    visibleText: isHidden ? "" : joinChildFields("visibleText"),
    isHidden,
    hasList:
      new Set(signatures).size < signatures.length ||
      children.some((child) => child.hasList || LIST_ITEM.test(child.signature)),
    hasTabPanel: isTabPanel || children.some((child) => child.hasTabPanel),
  };
}

function createTextNode(prefix: string, html: string): SnapshotNode {
  const text = html.startsWith("<script") ? "" : html.replace(/\s+/g, "");
  const flags = { isHidden: false, hasList: false, hasTabPanel: false };
  const markup = { prefix, startTag: "", endTag: "", children: [] };
  return { ...markup, ...flags, signature: "", html: prefix + html, text, images: "", visibleText: text };
}

/** Builds a tree from the `tokens` of `takeSnapshot`. Each starts with `(` for a start tag, `)` or `"` for text. */
export function parseSnapshotTokens(tokens: string): SnapshotNode {
  const createFrame = (startTag: string) => ({ startTag, children: [] as SnapshotNode[], blankHtml: "" });
  const stack: ReturnType<typeof createFrame>[] = [];
  let frame = createFrame("");
  for (const token of tokens.split("\0")) {
    const markup = token.slice(1);
    if (token[0] === "(") {
      stack.push(frame);
      frame = createFrame(markup);
      continue;
    }
    let node: SnapshotNode;
    if (token[0] === ")") {
      const { startTag, children, blankHtml } = frame;
      frame = stack.pop() ?? frame;
      node = createElementNode({ prefix: frame.blankHtml, startTag, endTag: blankHtml + markup, children });
    } else node = createTextNode(frame.blankHtml, markup);
    const isPlaceholder = node.text.length < 20 && LOADING_MESSAGE.test(node.text);
    const isBlank = isPlaceholder || !(node.text || node.images);
    // Another snapshot has the content of an empty tab panel.
    if (isPlaceholder || (isBlank && node.signature.includes(" tabpanel "))) continue;
    frame.blankHtml = isBlank ? node.html : "";
    if (!isBlank) frame.children.push(node);
  }
  return createElementNode({
    prefix: "<!doctype html>",
    startTag: "",
    endTag: frame.blankHtml,
    children: frame.children,
  });
}
