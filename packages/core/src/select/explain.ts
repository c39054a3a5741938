import type { Page } from "../html/page.js";
import { type ChildNode, getParent, getText } from "../html/tree.js";
import { classifySegments } from "./auto.js";
import { getDefaultModel } from "./model/default-model.js";
import { expandNavigation } from "./segment-tree.js";
import { matchSelectorOverrides, type SelectorOverrides } from "./selector-overrides.js";

/** The selection result for one segment. */
export interface Explanation {
  text: string;
  /** The tag, id and classes of the enclosing element. */
  element: string;
  /** The model's probability that it is content. */
  score: number;
  kept: boolean;
  /** The rule or option that overrode the score, if one did. */
  rule?: string;
}

/** The `auto` extractor's cutoff, and its result for each segment in document order. */
export function explainSelection(
  page: Page,
  overrides: SelectorOverrides,
): { cutoff: number; explanations: Explanation[] } {
  const labels = classifySegments(page, getDefaultModel());
  if (!labels) return { cutoff: 0, explanations: [] };
  const decisions = matchSelectorOverrides(page, overrides);
  const findDecision = (node: ChildNode | undefined): boolean | undefined =>
    node && (decisions.get(node) ?? findDecision(getParent(node)));

  const { segments } = labels.layout;
  const explanations = expandNavigation(segments).map(({ segment, index: i }) => {
    const { nodes } = segment;
    const texts = nodes.filter((node) => getText(node).trim() !== "");
    const nodeDecisions = texts.map(findDecision);
    const decision = nodeDecisions.includes(true)
      ? true
      : nodeDecisions.every((keep) => keep === false)
        ? false
        : undefined;
    const ownRule = labels.rules[i] ?? (segments[i]?.navigationWordCount ? "navigation" : undefined);
    const rule = decision === undefined ? ownRule : decision ? "includeSelectors" : "excludeSelectors";
    return {
      text: segment.getText(),
      element: describeElement(nodes[0] as ChildNode),
      score: labels.scores[i] as number,
      kept: decision ?? labels.kept[i] === true,
      ...(rule && { rule }),
    };
  });
  return { cutoff: labels.cutoff, explanations };
}

/** Includes the nearest ancestor with an id or class, since a selector would target that. */
function describeElement(node: ChildNode): string {
  const steps: string[] = [];
  for (let element = getParent(node); element && element.tagName !== "html"; element = getParent(element)) {
    const names = element.attrs.flatMap(({ name, value }) =>
      name === "id"
        ? `#${value}`
        : name === "class"
          ? (value.match(/\S+/g) ?? []).slice(0, 2).map((word) => `.${word}`)
          : [],
    );
    if (steps.length === 0 || names.length > 0) steps.unshift(element.tagName + names.join(""));
    if (names.length > 0) break;
  }
  return steps.join(" ");
}
