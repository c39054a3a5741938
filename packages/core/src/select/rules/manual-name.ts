import { getText } from "../../html/tree.js";
import type { Segment } from "../segment-tree.js";
import type { Rule } from "./rule.js";

const readText = ({ nodes }: Segment) => nodes.map(getText).join("").trim();

const NAME_HEADING = /^(?:name|nom|nome|nombre|naam|nazwa|bezeichnung|имя|名前|名称)$/i;
/** A command or a list of commands, a dash, and the summary. */
const NAME_LINE = /^\S{1,100}(?:,\s+\S{1,100}){0,30}\s+[-–—−]{1,2}\s+\S/;

/** AsciiDoc puts a manual page's NAME section, which says what the command does, in the page's header. */
export const manualNameRule: Rule = {
  id: "name-of-manual-page",
  apply(labels) {
    const { segments, title } = labels.layout;
    const start = Math.max(0, title);
    for (let i = start; i < start + 4; i++) {
      const [heading, line] = [segments[i], segments[i + 1]];
      if (heading?.level && line && NAME_HEADING.test(readText(heading)) && NAME_LINE.test(readText(line)))
        labels.setRange(i, i + 2, true);
    }
  },
};
