import { createToolbox, type OccamToolsOptions, type ToolResult } from "@occam/core/tools";
import { jsonSchema, type Tool, tool } from "ai";

export { createExtractionModel } from "./extraction-model.js";
export type { OccamToolsOptions };

/** The full result, for the application. The model receives only `modelText`. */
export type OccamToolOutput = ToolResult & { modelText: string };

export type OccamTool = Tool<Record<string, unknown>, OccamToolOutput>;

/** Occam's tools by name, for `generateText`, `streamText` or an agent. Create one set per conversation. */
export function occamTools(options: OccamToolsOptions = {}): Record<string, OccamTool> {
  const toolbox = createToolbox(options);
  const tools = toolbox.list().map(({ name, description, inputSchema }): [string, OccamTool] => [
    name,
    tool({
      description,
      // No validator, so that invalid input reaches the toolbox, which tells the model what to correct.
      inputSchema: jsonSchema<Record<string, unknown>>(inputSchema),
      strict: false,
      async execute(input, call): Promise<OccamToolOutput> {
        const { text, result } = await toolbox.call(name, input, call?.abortSignal);
        return { ...result, modelText: text };
      },
      toModelOutput: ({ output }) => ({ type: output.ok === false ? "error-text" : "text", value: output.modelText }),
    }),
  ]);
  return Object.fromEntries(tools);
}
