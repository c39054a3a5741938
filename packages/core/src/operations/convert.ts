import * as z from "zod";
import { detectFormat } from "../formats/detect-format.js";
import { assertBodySize } from "../formats/size-limits.js";
import { buildDocumentFields } from "../pipeline/build-result.js";
import { addExtraOutputs, assertWholeContent, extraOutputFields } from "../pipeline/extra-outputs.js";
import { buildAgentHints } from "../pipeline/hints.js";
import { convertFields } from "../pipeline/options.js";
import { annotateDocument, buildConvertOptions, getPlaybookLibrary } from "../pipeline/playbook.js";
import { getExecutionOptions } from "../pipeline/run-document-task.js";
import type { ConvertSuccess, PipelineConfig } from "../pipeline/types.js";
import { shapeFields } from "../shape/shape.js";
import { parseUrl, toRequestUrl } from "../url.js";
import { runTask } from "../workers/run-task.js";
import type { Operation } from "./operation.js";

const schema = z.strictObject({
  body: z.union([z.string(), z.instanceof(Uint8Array)]).describe("The document: HTML, PDF, a feed or text."),
  url: z.string().optional().describe("The document's URL, which relative links resolve against."),
  contentType: z
    .string()
    .optional()
    .describe("The media type and charset. By default, they are detected from the content."),
  fileName: z.string().optional().describe("The file name, whose extension is a hint for format detection."),
  ...shapeFields,
  ...convertFields,
  ...extraOutputFields,
});

export const convert: Operation<typeof schema, ConvertSuccess, PipelineConfig> = {
  name: "convert",
  summary: "Turn a saved page, PDF, office file or feed into Markdown, with no request and no receipt.",
  positional: ["body"],
  schema,
  async run(args, context, signal) {
    assertWholeContent(args);
    const { body, contentType, fileName } = args;
    const url = args.url === undefined ? undefined : parseUrl(args.url);
    const source = { body, contentType, fileName, url: url && toRequestUrl(url).href };
    assertBodySize(detectFormat(source, context.config.formats), body, context.settings);

    const library = url && args.playbookPolicy !== "off" ? getPlaybookLibrary(context) : undefined;
    const playbook = url && library?.resolveUrl(url)?.playbook;
    const execution = getExecutionOptions({ context, signal });
    const converted = await runTask("convert", source, buildConvertOptions(playbook, args), execution);
    const document = await addExtraOutputs(annotateDocument(context, converted, playbook), args, () => execution);
    const { fields, partial, warnings } = buildDocumentFields(document, { ...args, fragment: url?.hash });
    return {
      ok: true,
      ...fields,
      ...partial,
      ...(document.playbook && { playbookId: document.playbook.id }),
      ...buildAgentHints([...(library?.warnings ?? []), ...warnings]),
    };
  },
};
