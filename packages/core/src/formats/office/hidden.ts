/** The largest font size, in points, at which text cannot be read. */
export const MAX_INVISIBLE_POINTS = 1;

/** Reports how many sheets or slides were omitted. Their names are hidden text too. */
export function listHiddenWarnings(count: number, unit: "sheet" | "slide"): string[] {
  return count > 0
    ? [`hidden_content_omitted: ${count} hidden ${unit}${count > 1 ? "s are" : " is"} not included`]
    : [];
}
