import { extract } from "../../operations/extract/extract.js";
import { bindOperation, defineTool } from "../tool-definition.js";

const operation = bindOperation(extract);

export const extractTool = defineTool(
  { ...operation, schema: extract.schema.extend({ url: extract.schema.shape.url.options[0] }) },
  {
    name: "occam_extract",
    description: "Get typed JSON from a page. Values are never guessed.",
    enabledBy: "reader",
    parameters: ["url", "schema"],
    unlisted: ["pagination_limit", "page_range", "backend_policy", "session_profile"],
    formatResult: (result) => [
      {
        header: [
          ["url", "url" in result ? result.url.finalUrl : undefined],
          ["missing", result.missing.length],
          ["partial", result.partial?.map(({ reason }) => reason).join(", ")],
        ],
        // A pointer may contain a key from the page.
        untrusted: JSON.stringify({ data: result.data, missing: result.missing }),
      },
    ],
  },
);
