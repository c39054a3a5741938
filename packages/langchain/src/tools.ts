import { ToolMessage } from "@langchain/core/messages";
import { DynamicStructuredTool } from "@langchain/core/tools";
import { createToolbox, type OccamToolsOptions } from "@occam/core/tools";

/**
 * LangChain validates input against the declared schema, and throws. This skips that validation: the toolbox also
 * accepts values such as `null`, and returns a failure that the model can act on.
 */
class OccamTool extends DynamicStructuredTool {
  override async call(...args: Parameters<DynamicStructuredTool["call"]>) {
    const unchecked = Object.create(this, { schema: { value: {} } });
    const output = await super.call.apply(unchecked, args);
    if (ToolMessage.isInstance(output) && output.artifact?.ok === false) output.status = "error";
    return output;
  }
}

/**
 * Occam's tools, for an agent or `bindTools`. Each message's `artifact` is the full result. Create one set per
 * conversation.
 */
export function occamTools(options: OccamToolsOptions = {}): DynamicStructuredTool[] {
  const toolbox = createToolbox(options);
  return toolbox.list().map(
    ({ name, description, inputSchema }) =>
      new OccamTool({
        name,
        description,
        schema: inputSchema,
        responseFormat: "content_and_artifact",
        async func(input, _, config) {
          const { text, result } = await toolbox.call(name, input, config?.signal);
          return [text, result];
        },
      }),
  );
}
