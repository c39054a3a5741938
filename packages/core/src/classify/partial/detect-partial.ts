import type { Block } from "../../block.js";
import type { ContentFrame, PartialEntry } from "../../document.js";
import type { Page } from "../../html/page.js";
import type { ChildNode } from "../../html/tree.js";
import { ContentRegion } from "./content-region.js";
import { listAncestors } from "./controls.js";
import { findContentFrames, locateFrames } from "./frames.js";
import { findNextPageLink, findScriptControl } from "./pagination.js";
import { findUnloadedContent } from "./unloaded.js";

interface DetectionInput {
  /** The selected nodes. */
  nodes: readonly ChildNode[];
  /** The conversion of `nodes`. */
  blocks: readonly Block[];
  /** The caller's decisions: `false` for an element to drop, which is then not missing. */
  overrides: ReadonlyMap<ChildNode, boolean>;
  rendered?: boolean;
  hashRoute?: string;
}

/** Detects what the content of a page lacks. */
export function detectPartial(
  page: Page,
  { nodes, blocks, overrides, rendered, hashRoute }: DetectionInput,
): { partial: PartialEntry[]; frames: ContentFrame[] } {
  const region = new ContentRegion(page.body, nodes);
  const includedFrames = findContentFrames(page, region).filter(({ element }) => {
    const decisions = listAncestors(element, Number.POSITIVE_INFINITY).map((ancestor) => overrides.get(ancestor));
    return decisions.find((decision) => decision !== undefined) !== false;
  });
  const frames = locateFrames(includedFrames, blocks);
  const continuation = findNextPageLink(page, region) ?? findScriptControl(page, region);
  const lacksRoute =
    hashRoute && !rendered && page.scripts.length > 0 && !page.elementIndex.byId.has(hashRoute.slice(1));
  const partial: PartialEntry[] = [
    ...(continuation ? [continuation] : []),
    ...frames.map(({ url }) => ({ reason: "embedded_frame" as const, ...(url && { url }) })),
    ...(lacksRoute ? [{ reason: "unloaded_content" as const }] : findUnloadedContent(page, region, rendered)),
  ];
  return { partial, frames };
}
