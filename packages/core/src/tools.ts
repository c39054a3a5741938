// `@occam/core/tools`: the framework-independent tool catalogue that the MCP, LangChain and AI SDK adapters wrap.

export { findBrowserBackend } from "./backends/optional-browser.js";
export { findOcrEngine } from "./formats/ocr/optional-ocr.js";
export type { ToolAnswer } from "./tools/call-tool.js";
export type { OccamToolsOptions, ToolDefaults } from "./tools/parameter-policy.js";
export type { InputSchema, ParameterSchema } from "./tools/parameters.js";
export { isProfile, PROFILES, type Profile } from "./tools/profiles.js";
export type { ToolResult } from "./tools/tool-definition.js";
export { CAPABILITIES_TOOL } from "./tools/tool-registry.js";
export {
  createToolbox,
  type Tool,
  type Toolbox,
  type ToolboxOptions,
} from "./tools/toolbox.js";
