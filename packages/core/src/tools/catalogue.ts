import { resultsTool, statusTool, submitTool } from "./definitions/batches.js";
import { browserInteractTool } from "./definitions/browser-interact.js";
import { capabilitiesTool } from "./definitions/capabilities.js";
import { crawlTool } from "./definitions/crawl.js";
import { digestTool, mapTool, probeTool, searchTool } from "./definitions/discovery.js";
import { citeTool, claimCheckTool, datasetExportTool, verifyTool } from "./definitions/evidence.js";
import { extractTool } from "./definitions/extract.js";
import { occamTool } from "./definitions/occam.js";
import { healTool, knowledgeTool, lintTool, resolveTool, saveTool } from "./definitions/playbooks.js";
import { searchSiteTool } from "./definitions/search-site.js";
import { transcodeTool } from "./definitions/transcode.js";
import { watchTool } from "./definitions/watch.js";
import type { ToolDefinition } from "./tool-definition.js";

/** Every tool, in listing order. Each adapter exposes all of them. */
export const catalogue: readonly ToolDefinition[] = [
  occamTool,
  digestTool,
  searchTool,
  searchSiteTool,
  capabilitiesTool,
  transcodeTool,
  probeTool,
  mapTool,
  extractTool,
  knowledgeTool,
  verifyTool,
  citeTool,
  claimCheckTool,
  datasetExportTool,
  lintTool,
  resolveTool,
  healTool,
  saveTool,
  submitTool,
  statusTool,
  resultsTool,
  watchTool,
  crawlTool,
  browserInteractTool,
];
