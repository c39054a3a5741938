import type { Group } from "../segment-tree.js";
import { isDataStructure } from "./data-structures.js";
import type { Rule } from "./rule.js";

export const listOrTableRule: Rule = {
  id: "whole-list-or-table",
  apply(labels) {
    const { root, words } = labels.layout;
    const kept = labels.getKeptWords();
    const classifyGroup = (group: Group) => {
      if (kept.sumSpan(group) === 0 || kept.sumSpan(group) === words.sumSpan(group)) return;
      if (isDataStructure(group)) labels.setSpan(group, kept.sumSpan(group) >= 0.3 * words.sumSpan(group));
      else group.children.forEach(classifyGroup);
    };
    classifyGroup(root);
  },
};
