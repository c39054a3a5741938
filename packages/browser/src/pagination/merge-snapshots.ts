import { createElementNode, LIST_ITEM, type SnapshotNode } from "./snapshot-tree.js";

/** Below this depth, a changed subtree is kept in both versions. */
const MAX_DEPTH = 500;
/** A node with this share of the changed text of its like siblings is a container, and not one item among them. */
const CONTAINER_SHARE = 0.85;
const MAX_STATUS_LENGTH = 60;

/**
 * Adds a later snapshot of a page to the earlier ones. Items that it replaced stay, before the new ones, and unchanged
 * content appears once. If a changed node is ambiguous, both versions are kept, so that no content is lost.
 */
export function mergeSnapshots(earlier: SnapshotNode, later: SnapshotNode, depth = 0): SnapshotNode {
  if (earlier.text === later.text) {
    const isUnchanged = earlier.visibleText === later.visibleText && earlier.images === later.images;
    // A pager may hide and show items instead of replacing them.
    if (isUnchanged || later.isHidden || depth > MAX_DEPTH) return { ...earlier, isRetained: false };
    if (earlier.isHidden) return later;
  }
  const { counterparts, removed, added } = matchChildren(earlier.children, later.children);
  const replacements = new Map<SnapshotNode, SnapshotNode>();
  for (const [node, counterpart] of counterparts) {
    // In a list item, an image that has changed is a lazy image, and not new content.
    const isSameItem = LIST_ITEM.test(node.signature) && node.visibleText === counterpart.visibleText;
    replacements.set(node, isSameItem ? { ...node, isRetained: false } : mergeSnapshots(node, counterpart, depth + 1));
  }
  for (const { node, counterpart, isContainer } of pairChangedNodes(earlier, later, removed, added)) {
    if (isContainer && depth > MAX_DEPTH) continue;
    replacements.set(node, isContainer ? mergeSnapshots(node, counterpart, depth + 1) : counterpart);
    counterparts.set(node, counterpart);
  }
  const children = orderChildren(earlier.children, later.children, counterparts, replacements);
  const { startTag, endTag } = later.isHidden ? earlier : later;
  const merged = createElementNode({ prefix: earlier.prefix, startTag, endTag, children });
  return { ...merged, text: later.text, images: later.images };
}

const getKey = ({ text, images }: SnapshotNode) => text || images;

/** Matches children by their text. Equal siblings are matched in order. */
function matchChildren(earlier: SnapshotNode[], later: SnapshotNode[]) {
  const candidatesByKey = Map.groupBy(earlier, getKey);
  const counterparts = new Map<SnapshotNode, SnapshotNode>();
  const added: SnapshotNode[] = [];
  for (const node of later) {
    const match = candidatesByKey.get(getKey(node))?.shift();
    if (match) counterparts.set(match, node);
    else added.push(node);
  }
  return { counterparts, added, removed: earlier.filter((node) => !node.isRetained && !counterparts.has(node)) };
}

/** Finds the removed nodes that have only changed: the containers of a list, and nodes with an updated counter. */
function* pairChangedNodes(earlier: SnapshotNode, later: SnapshotNode, removed: SnapshotNode[], added: SnapshotNode[]) {
  const groupBySignature = (nodes: SnapshotNode[]) => Map.groupBy(nodes, ({ signature }) => signature);
  const [earlierGroups, laterGroups, addedGroups] = [earlier.children, later.children, added].map(groupBySignature);
  for (const [signature, nodes] of groupBySignature(removed)) {
    const candidates = addedGroups?.get(signature) ?? [];
    const earlierGroup = earlierGroups?.get(signature) ?? [];
    const laterGroup = laterGroups?.get(signature) ?? [];
    const isItem = LIST_ITEM.test(signature) || earlierGroup.some(({ isRetained }) => isRetained);
    const isUnique = !isItem && earlierGroup.length === 1 && laterGroup.length === 1;
    // The list was extended, and most of its items have the same index, so the others differ by a time or a count.
    const isAppended =
      laterGroup.length > earlierGroup.length &&
      earlierGroup.filter((node, i) => node.text === laterGroup[i]?.text).length * 2 >= earlierGroup.length;
    const removedLength = nodes.reduce((sum, { text }) => sum + text.length, 0);
    for (const [index, node] of nodes.entries()) {
      const isDominant = node.text.length >= removedLength * CONTAINER_SHARE;
      const counterpart = candidates[index];
      if (!counterpart) break;
      const isContainer = !isItem && (node.hasTabPanel || (isDominant && (node.hasList || counterpart.hasList)));
      const hasSameIndex = isAppended && laterGroup[earlierGroup.indexOf(node)] === counterpart;
      if (isContainer || hasSameIndex || (isUnique && isUpdate(node, counterpart)))
        yield { node, counterpart, isContainer };
    }
  }
}

function isUpdate({ text }: SnapshotNode, later: SnapshotNode): boolean {
  const isStatus = text.length < MAX_STATUS_LENGTH && text.replace(/\d+/g, "") === later.text.replace(/\d+/g, "");
  return text !== "" && (isStatus || later.text.startsWith(text.replace(/(\.\.\.|…)$/, "")));
}

/** A new node goes before the next node that both snapshots have, but after every node that was replaced. */
function orderChildren(
  earlier: SnapshotNode[],
  later: SnapshotNode[],
  counterparts: Map<SnapshotNode, SnapshotNode>,
  replacements: Map<SnapshotNode, SnapshotNode>,
): SnapshotNode[] {
  const earlierIndexes = new Map(earlier.map((node, index) => [counterparts.get(node), index]));
  const firstIndex = earlier.findLastIndex((node) => !counterparts.has(node)) + 1;
  const insertions = new Map<number, SnapshotNode[]>();
  let index = earlier.length;
  for (const node of later.toReversed()) {
    const earlierIndex = earlierIndexes.get(node);
    if (earlierIndex === undefined) insertions.getOrInsert(index, []).push(node);
    else if (earlierIndex >= firstIndex) index = Math.min(index, earlierIndex);
  }
  const getInsertions = (position: number) => insertions.get(position)?.reverse() ?? [];
  return [
    ...earlier.flatMap((node, i) => [...getInsertions(i), replacements.get(node) ?? { ...node, isRetained: true }]),
    ...getInsertions(earlier.length),
  ];
}
