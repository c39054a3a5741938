import { watch } from "../../operations/watch/watch.js";
import { bindOperation, defineTool, FETCH_PARAMETERS } from "../tool-definition.js";

export const watchTool = defineTool(bindOperation(watch), {
  name: "occam_watch",
  description:
    "Say whether a page changed since the last call for it, and what was added. The first call sets the baseline.",
  enabledBy: "watch",
  writes: true,
  parameters: [
    "url",
    "focus_query",
    "section",
    "include_diff",
    "include_history",
    "reset",
    "playbook_policy",
    ...FETCH_PARAMETERS,
  ],
  formatResult: ({ url, firstSeen, changed, lastChangedAt, diff, history }) => [
    {
      header: [
        ["url", url],
        ["changed", firstSeen ? "not known yet; this first sight is the baseline." : changed ? "yes" : "no"],
        ["last change", lastChangedAt],
        ["passages", diff && `${diff.addedBlocks.length} added, shown below; ${diff.removedHashes.length} removed`],
        [
          "history",
          history
            ?.map(({ observedAt }) => observedAt)
            .reverse()
            .join(", "),
        ],
      ],
      untrusted: diff?.addedBlocks.map(({ text }) => text).join("\n\n"),
    },
  ],
});
