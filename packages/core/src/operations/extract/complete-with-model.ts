import type { Source } from "../../document.js";
import type { ClientContext } from "../../pipeline/context.js";
import { getExecutionOptions } from "../../pipeline/run-document-task.js";
import type { PipelineConfig } from "../../pipeline/types.js";
import { findPageClass } from "../../playbooks/match.js";
import type { Playbook } from "../../playbooks/playbook.js";
import type { FieldRule } from "../../structured/field-rule.js";
import type { FoundValue, PageData } from "../../structured/found-value.js";
import { AnswerGrounder } from "../../structured/model/ground-answer.js";
import { buildModelRequest, selectMissingFields } from "../../structured/model/model-request.js";
import type { Field } from "../../structured/schema/field.js";
import { runTask } from "../../workers/run-task.js";
import type { ExtractedData, ExtractionModel } from "./types.js";

export interface ModelContext {
  context: ClientContext<PipelineConfig>;
  signal: AbortSignal | undefined;
  /** The first page, from which selectors are derived. */
  source: Source | undefined;
  playbook: Playbook | undefined;
}

interface Completion {
  found: FoundValue | undefined;
  warnings: string[];
  offer?: Pick<ExtractedData, "selectors" | "playbook">;
}

/** Asks `model` for the missing fields, and adds those of its values that are on the page. */
export async function completeWithModel(
  model: ExtractionModel,
  root: Field,
  found: FoundValue | undefined,
  pages: PageData[],
  { context, signal, source, playbook }: ModelContext,
): Promise<Completion> {
  const requested = selectMissingFields(root, found);
  const texts = pages.flatMap((page) => page.texts ?? []);
  if (!requested || texts.length === 0) return { found, warnings: [] };
  const { prompt, schema, isTruncated } = buildModelRequest(requested, texts);
  let answer: unknown;
  try {
    answer = await model({ prompt, schema, signal });
    if (typeof answer === "string") answer = JSON.parse(answer);
  } catch (error) {
    signal?.throwIfAborted();
    return { found, warnings: [`model_failed: ${String(error).slice(0, 300)}`] };
  }
  const grounder = new AnswerGrounder(pages);
  const completed = grounder.mergeAnswer(
    requested,
    found,
    requested.type === "array" ? (Object(answer).items ?? answer) : answer,
    "",
  );
  const { droppedPointers } = grounder;
  const warnings = [
    ...(droppedPointers.length > 0
      ? [
          `model_value_dropped: the page does not have the model's value for ${droppedPointers.slice(0, 10).join(", ")}.`,
        ]
      : []),
    ...(isTruncated ? ["model_input_cut: the model received only the most relevant part of the page."] : []),
  ];
  const selectors =
    source &&
    completed &&
    (await runTask("deriveSelectors", source, { root, found: completed }, getExecutionOptions({ context, signal })));
  if (!selectors || Object.keys(selectors).length === 0) return { found: completed, warnings };
  return {
    found: completed,
    warnings,
    offer: { selectors, ...(source.url && { playbook: addSelectors(playbook, new URL(source.url), selectors) }) },
  };
}

function addSelectors(playbook: Playbook | undefined, url: URL, selectors: Record<string, FieldRule>): Playbook {
  const base = playbook ?? {
    schema_version: "1.0",
    id: url.hostname,
    hosts: [url.host],
    extract: { contentSelectors: ["auto"] },
  };
  const { name = "default", fields } = findPageClass(base, url) ?? {};
  return { ...base, knowledge_schema: { ...base.knowledge_schema, [name]: { ...fields, ...selectors } } };
}
