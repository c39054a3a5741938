import type { PlaybookSelectors } from "../document.js";
import { AUTO } from "../select/playbook-selectors.js";
import { truncateText } from "../structured/truncate-text.js";
import type { Playbook } from "./playbook.js";

export function getPlaybookSelectors({ id, extract }: Playbook): PlaybookSelectors {
  const selectors = extract?.contentSelectors?.filter(Boolean) ?? [];
  const stripSelectors = extract?.domStripSelectors?.filter(Boolean) ?? [];
  return { id: truncateText(id, 80), contentSelectors: selectors.length > 0 ? selectors : [AUTO], stripSelectors };
}

/** Whether the playbook affects content selection. */
export function hasSelectors(playbook: Playbook): boolean {
  const { contentSelectors, stripSelectors } = getPlaybookSelectors(playbook);
  return contentSelectors[0] !== AUTO || stripSelectors.length > 0;
}
