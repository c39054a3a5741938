import type { ExtractionModel } from "@occam/core";
import { generateText, jsonSchema, type LanguageModel, Output } from "ai";

/** Adapts an AI SDK model to the `model` option of `extract`. */
export function createExtractionModel(model: LanguageModel): ExtractionModel {
  return async ({ prompt, schema, signal }) => {
    const output = Output.object({ schema: jsonSchema(schema) });
    return (await generateText({ model, prompt, output, abortSignal: signal })).output;
  };
}
