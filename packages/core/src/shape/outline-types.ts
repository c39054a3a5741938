import type { Block } from "../block.js";

/** A range of block indexes; `end` is exclusive. */
export interface BlockRange {
  start: number;
  end: number;
}

/** A heading and the blocks up to the next heading of the same or a higher level, or to the end of its callout. */
export interface Section extends BlockRange {
  level: number;
  heading: string;
  anchor: string;
  parent?: Section;
}

export interface HeadingOutline {
  blocks: readonly Block[];
  sections: Section[];
  /** For each block, the innermost section that contains it. A heading belongs to its own section. */
  sectionByBlock: (Section | undefined)[];
}
