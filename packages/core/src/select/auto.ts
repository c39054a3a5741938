import type { Page } from "../html/page.js";
import type { Element } from "../html/tree.js";
import { computeConfidenceFeatures, predictConfidence } from "./confidence.js";
import { computeCutoff } from "./cutoff.js";
import type { Selection } from "./extractor.js";
import { createMediaFilter } from "./media.js";
import { computeLayout } from "./model/layout.js";
import { type Model, scoreSegments } from "./model/score.js";
import { NodeLabels } from "./node-labels.js";
import { applyRules } from "./rules/apply-rules.js";
import { SegmentLabels } from "./segment-labels.js";
import { buildSegmentTree, type MediaNode, type Segment, type SegmentOptions } from "./segment-tree.js";

/** Scores the segments and applies the rules. Returns `undefined` for a page without text. */
export function classifySegments(page: Page, model: Model, options?: SegmentOptions): SegmentLabels | undefined {
  const tree = buildSegmentTree(page.body, options);
  if (tree.segments.length === 0) return undefined;
  const layout = computeLayout(page, tree);
  const scores = scoreSegments(layout, model);
  const labels = new SegmentLabels(layout, scores, computeCutoff(layout, scores));
  applyRules(labels);
  return labels;
}

export function selectByModel(page: Page, model: Model): Selection {
  const labels = classifySegments(page, model);
  return labels ? createSelection(labels, model) : { nodes: [page.body], confidence: 0, noise: 0 };
}

export function createSelection(labels: SegmentLabels, model: Model): Selection {
  return {
    nodes: createNodeLabels(labels).getKeptNodes(labels.layout.page.body),
    records: new Map(
      labels.records.map(({ group, name, href }) => [group.element as Element, { name: name.getText(), href }]),
    ),
    confidence: predictConfidence(computeConfidenceFeatures(labels), model.confidence),
    noise: 1 - labels.estimateAccuracy().precision,
  };
}

function createNodeLabels(labels: SegmentLabels): NodeLabels {
  const { segments, mediaNodes } = labels.layout;
  const nodeLabels = new NodeLabels();
  const shouldKeepMedia = createMediaFilter(labels);
  for (let i = 0, nextMedia = 0; i <= segments.length; i++) {
    for (; nextMedia < mediaNodes.length && (mediaNodes[nextMedia] as MediaNode).nextSegmentIndex === i; nextMedia++) {
      const mediaNode = mediaNodes[nextMedia] as MediaNode;
      nodeLabels.addAll(mediaNode.nodes, shouldKeepMedia(mediaNode));
    }
    if (i === segments.length) break;
    const { nodes, hoverCards } = segments[i] as Segment;
    if (hoverCards && labels.kept[i]) nodeLabels.addExcept(nodes, new Set(hoverCards));
    else nodeLabels.addAll(nodes, labels.kept[i] === true);
  }
  return nodeLabels;
}
