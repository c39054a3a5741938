import { TAG } from "../element-names.js";
import type { Group } from "../segment-tree.js";

/** Whether `group` is a list or table of data, as opposed to one used for layout. */
export const isDataStructure = (group: Group): boolean =>
  (group.tags & (TAG.list | TAG.table)) !== 0 && hasOnlyData(group);

/** Cached, since nested lists would otherwise be traversed once for each level. */
function hasOnlyData(group: Group): boolean {
  group.hasOnlyData ??= group.children.every(isDataPart);
  return group.hasOnlyData;
}

function isDataPart(group: Group): boolean {
  if (group.tags & (TAG.heading | TAG.form | TAG.article)) return false;
  return !(group.tags & (TAG.cell | TAG.item) && countDirectSegments(group) > 4) && hasOnlyData(group);
}

/** The number of segments in a cell or item, excluding nested lists. */
const countDirectSegments = ({ children }: Group) =>
  children.reduce((sum, { tags, start, end }) => (tags & TAG.list ? sum : sum + end - start), 0);
