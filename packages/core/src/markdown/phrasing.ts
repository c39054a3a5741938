import type { PhrasingContent } from "mdast";
import { createBreak } from "./context.js";
import { Mark } from "./nodes.js";

const LINK = 64;

/** Of two wrappers with the same range, the earlier is the outer. */
const WRAPPERS = [
  [LINK, "link"],
  [Mark.strong, "strong"],
  [Mark.emphasis, "emphasis"],
  [Mark.delete, "delete"],
  [Mark.sup, "sup"],
  [Mark.sub, "sub"],
] as const;

const getMarks = (leaf: PhrasingContent | undefined) => (leaf?.data?.marks ?? 0) | (leaf?.data?.href ? LINK : 0);

/** Converts a run of leaves to the nested phrasing content of one paragraph. */
export function toPhrasing(leaves: readonly PhrasingContent[]): PhrasingContent[] {
  const only = leaves.length === 1 ? leaves[0] : undefined;
  if (only?.type === "text" && getMarks(only) === 0)
    return [{ type: "text", value: only.value.trim(), data: undefined }];
  return nestMarks(collapseSpace(leaves), 0, []);
}

/**
 * Collapses whitespace to one space or break between leaves, outside any mark that they do not share, and trims the
 * ends.
 */
function collapseSpace(leaves: readonly PhrasingContent[]): PhrasingContent[] {
  const collapsed: PhrasingContent[] = [];
  let separator: "space" | "break" | undefined;
  const addLeaf = (leaf: PhrasingContent) => {
    const before = collapsed.at(-1);
    // A lazy-loaded image is often duplicated in a `<noscript>`.
    if (leaf.type === "image" && before?.type === "image" && before.url === leaf.url) return;
    if (before && separator) {
      const href = before.data?.href === leaf.data?.href ? leaf.data?.href : undefined;
      const data = { marks: getMarks(before) & getMarks(leaf) & ~LINK, href, annotationCount: undefined };
      collapsed.push(separator === "break" ? createBreak(data) : { type: "text", value: " ", data });
    }
    collapsed.push(leaf);
    separator = undefined;
  };
  for (const leaf of leaves) {
    if (leaf.type === "break") separator = "break";
    else if (leaf.type !== "text") addLeaf(leaf);
    else if (leaf.value) {
      const value = leaf.value.trim();
      if (value.charCodeAt(0) !== leaf.value.charCodeAt(0)) separator ??= "space";
      if (value) addLeaf({ type: "text", value, data: leaf.data });
      if (value.charCodeAt(value.length - 1) !== leaf.value.charCodeAt(leaf.value.length - 1)) separator ??= "space";
    }
  }
  return collapsed;
}

function nestMarks(
  leaves: readonly PhrasingContent[],
  openMarks: number,
  siblings: PhrasingContent[],
): PhrasingContent[] {
  let start = 0;
  for (let leaf = leaves[0]; leaf; leaf = leaves[start]) {
    const wrapper = findWidestWrapper(leaves, start, openMarks);
    if (!wrapper) {
      appendLeaf(siblings, leaf);
      start++;
      continue;
    }
    const { mark, type, end } = wrapper;
    const inner = leaves.slice(start, end);
    start = end;
    if (type === "link")
      siblings.push({ type, url: leaf.data?.href ?? "", children: nestMarks(inner, openMarks | mark, []) });
    else if (mark < Mark.sup && !inner.some(canBeEmphasized)) nestMarks(inner, openMarks | mark, siblings);
    else siblings.push({ type, children: nestMarks(inner, openMarks | mark, []) });
  }
  return siblings;
}

/** Emphasis that contains only punctuation or images is dropped. */
const canBeEmphasized = (leaf: PhrasingContent) => leaf.type === "text" && /[^\s\p{P}]/u.test(leaf.value);

function findWidestWrapper(leaves: readonly PhrasingContent[], start: number, openMarks: number) {
  const marks = getMarks(leaves[start]) & ~openMarks & ~Mark.code;
  if (!marks) return undefined;
  const getHref = (index: number) => leaves[index]?.data?.href;
  let widest: { mark: number; type: (typeof WRAPPERS)[number][1]; end: number } | undefined;
  for (const [mark, type] of WRAPPERS) {
    if (!(marks & mark)) continue;
    let end = start + 1;
    while (getMarks(leaves[end]) & mark && (mark !== LINK || getHref(end) === getHref(start))) end++;
    // A mark can be reopened inside a link, but splitting a link would make two links.
    if (!(openMarks & LINK)) while (end > start && getHref(end) && getHref(end) === getHref(end - 1)) end--;
    if (end > (widest?.end ?? start)) widest = { mark, type, end };
  }
  return widest;
}

function appendLeaf(siblings: PhrasingContent[], leaf: PhrasingContent): void {
  if (leaf.type !== "text") {
    siblings.push(leaf);
    return;
  }
  const type = getMarks(leaf) & Mark.code ? "inlineCode" : "text";
  const last = siblings.at(-1);
  if (last?.type === type) last.value += leaf.value;
  else siblings.push({ type, value: leaf.value, data: undefined });
}
