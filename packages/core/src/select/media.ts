import {
  type ChildNode,
  findElement,
  getAttribute,
  getClassAndId,
  getParent,
  isElement,
  isImage,
} from "../html/tree.js";
import { HINT, TAG } from "./element-names.js";
import { hasNoisyNames } from "./rules/rule.js";
import type { SegmentLabels } from "./segment-labels.js";
import type { MediaNode } from "./segment-tree.js";
import { hasForeignNames, TextExtent } from "./text-extent.js";

/** Creates a predicate that keeps an image, an `<hr>` or an embedded player if the surrounding text is kept. */
export function createMediaFilter(labels: SegmentLabels): (mediaNode: MediaNode) => boolean {
  const { words } = labels.layout;
  const kept = labels.getKeptWords();
  const isAmongKeptText = (mediaNode: MediaNode) => {
    const { nextSegmentIndex } = mediaNode;
    // A figure with no kept text, such as one with only a credit, is classified by its parent.
    const group =
      mediaNode.group && mediaNode.group.tags & TAG.figure && kept.sumSpan(mediaNode.group) === 0
        ? mediaNode.group.parent
        : mediaNode.group;
    if (!group || hasNoisyNames(mediaNode)) return false;
    const share = kept.sumSpan(group) / words.sumSpan(group);
    const followsKeptText = labels.kept[nextSegmentIndex - 1] === true;
    if (share === 1 || (followsKeptText && labels.kept[nextSegmentIndex])) return true;
    const isBetweenKeptText = kept.sumRange(0, nextSegmentIndex) > 0 && kept.sumRange(nextSegmentIndex, group.end) > 0;
    return isBetweenKeptText ? share >= 0.3 : share >= 0.5 && followsKeptText;
  };
  const isPhotograph = createPhotographFilter(labels);
  return (mediaNode) => isAmongKeptText(mediaNode) || (mediaNode.images > 0 && isPhotograph(mediaNode));
}

const MIN_PHOTOGRAPH_WIDTH = 200;
const DECORATION = /logo|icon|avatar|sprite|badge|author|profile|placeholder|spinner|\.svg\b/i;

/**
 * Accepts a large image in the text's extent even if its neighbours are dropped: the lead image is between the byline
 * and a toolbar, and page builders wrap every image in a `widget`. Of those above the text it accepts only the first.
 */
function createPhotographFilter(labels: SegmentLabels): (mediaNode: MediaNode) => boolean {
  let extent: TextExtent | undefined;
  let hasLead = false;
  return (mediaNode) => {
    const { group, nextSegmentIndex, nodes, hints, tags } = mediaNode;
    extent ??= new TextExtent(labels);
    if (
      !group ||
      hasForeignNames(mediaNode) ||
      tags & TAG.aside ||
      ((hints | group.hints) & (HINT.byline | HINT.share) && group.end - group.start < 8)
    )
      return false;
    const isLead = nextSegmentIndex <= extent.first;
    if ((isLead && hasLead) || !extent.containsGroup(group, nextSegmentIndex) || !nodes.some(hasPhotograph))
      return false;
    hasLead ||= isLead;
    return true;
  };
}

function hasPhotograph(node: ChildNode): boolean {
  const image = isElement(node) && (isImage(node) ? node : findElement(node, isImage));
  if (
    !image ||
    (Number.parseInt(getAttribute(image, "width") ?? "", 10) < MIN_PHOTOGRAPH_WIDTH &&
      !getAttribute(image, "width")?.endsWith("%"))
  )
    return false;
  const fileName = getAttribute(image, "src")
    ?.replace(/[?#].*/, "")
    .split("/")
    .at(-1);
  if (!fileName || DECORATION.test(`${getClassAndId(image)} ${fileName}`)) return false;
  // An image that links to another page is a teaser or an advertisement.
  for (let ancestor = getParent(image); ancestor; ancestor = getParent(ancestor))
    if (ancestor.tagName === "a")
      return /^(?:#|$)|\.(?:jpe?g|png|webp|gif|avif)\b/i.test(getAttribute(ancestor, "href") ?? "");
  return true;
}
