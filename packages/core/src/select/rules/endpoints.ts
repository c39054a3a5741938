import { TAG } from "../element-names.js";
import type { Group, Segment } from "../segment-tree.js";
import type { Rule } from "./rule.js";

const METHOD = /^(?:GET|HEAD|POST|PUT|PATCH|DEL(?:ETE)?|OPTIONS|TRACE|QUERY)(?: ?\u200b?(?=\/)|$)/i;
/** A test on `Segment.first`, which spares most buttons the cost of `getText`. */
const METHOD_INITIALS = new Set(Buffer.from("GHPDOTQghpdotq"));
const PATH = /^\W{0,2}\//;
const NAVIGATION_TAGS = TAG.nav | TAG.aside | TAG.footer | TAG.dialog;
/** The method, the path and the summary. */
const MAX_ROW_SEGMENTS = 3;

/** An API explorer lists each operation in a button, as a method and a path. The model scores these like a menu. */
export const endpointRule: Rule = {
  id: "api-operation",
  apply(labels) {
    const { segments } = labels.layout;
    let nextStart = segments.length;
    for (let start = segments.length - 1; start >= 0; start--) {
      const segment = segments[start] as Segment;
      // Outside a button, the method is a badge of its own.
      const isBadge = segment.chars >= 3 && segment.chars <= 7 && segment.linkChars === 0;
      if (!(segment.controlChars > 0 || isBadge) || !METHOD_INITIALS.has(segment.first)) continue;
      const method = METHOD.exec(segment.getText())?.[0];
      if (!method) continue;
      const path = segment.getText().slice(method.length) || segments[start + 1]?.getText();
      if (!PATH.test(path ?? "") || isInNavigation(segment.group)) continue;
      // An expanded operation also has its parameters and responses, among controls such as "Try it out".
      let operation = segment.group;
      while (operation.parent?.start === start && operation.parent.end <= nextStart) operation = operation.parent;
      for (const [i, { group, controlChars }] of segments.slice(start, operation.end).entries())
        if (i < MAX_ROW_SEGMENTS || controlChars === 0) labels.setSpan(group, true);
      nextStart = start;
    }
  },
};

function isInNavigation(group: Group): boolean {
  for (let ancestor: Group | undefined = group; ancestor; ancestor = ancestor.parent)
    if (ancestor.tags & NAVIGATION_TAGS) return true;
  return false;
}
