import type { ElementIndex } from "../element-index.js";
import { type ChildNode, type Element, getText } from "../tree.js";

const SEGMENT_ID = /S(?=:[\da-f]{1,6}$)/;
const SWAP_CALL = /\$R([CRS])\(\s*["']([^"']+)["']\s*,\s*["']([^"']+)["']/g;

/**
 * Maps each `<template>` placeholder to its segment. React streams each suspended part of a page into a hidden element
 * near the end, and a script moves it to the placeholder.
 */
export function findStreamedSegments({ byId, tags }: ElementIndex): Map<Element, Element> {
  const ids = new Map<string, string>();
  // Segment and placeholder numbers nearly always match, which covers pages saved without their scripts.
  for (const id of byId.keys()) {
    if (!SEGMENT_ID.test(id)) continue;
    const boundary = id.replace(SEGMENT_ID, "B");
    ids.set(id, byId.has(boundary) ? boundary : id.replace(SEGMENT_ID, "P"));
  }
  for (const script of ids.size > 0 ? tags.script : []) {
    for (const [, call, first = "", second = ""] of getText(script).matchAll(SWAP_CALL)) {
      if (call === "S") ids.set(first, second);
      else ids.set(second, first);
    }
  }
  const segments = new Map<Element, Element>();
  for (const [segmentId, placeholderId] of ids) {
    const segment = byId.get(segmentId);
    const placeholder = byId.get(placeholderId);
    if (segment && placeholder?.tagName === "template") segments.set(placeholder, segment);
  }
  return segments;
}

/** The index of the last node of the "Loading…" fallback that follows the placeholder at `start`. */
export function findFallbackEnd(siblings: readonly ChildNode[], start: number): number {
  const getCommentData = (i: number) => {
    const node = siblings[i];
    return node && "data" in node ? node.data : "";
  };
  if (!getCommentData(start - 1).startsWith("$")) return start;
  let depth = 1;
  for (let i = start + 1; i < siblings.length; i++) {
    if (getCommentData(i).startsWith("$")) depth++;
    else if (getCommentData(i) === "/$" && --depth === 0) return i;
  }
  return siblings.length;
}
