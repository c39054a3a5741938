import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import type { ExtractionModel } from "@occam/core";

/** Adapts a LangChain chat model with structured output to the `model` option of `extract`. */
export function createExtractionModel(model: Pick<BaseChatModel, "withStructuredOutput">): ExtractionModel {
  return ({ prompt, schema, signal }) =>
    model.withStructuredOutput(schema, { name: "extract" }).invoke(prompt, { signal });
}
