import { withHealHint } from "../pipeline/heal-hint.js";
import { runRequest } from "../pipeline/run-request.js";
import { transcodePage, transcodeSchema } from "../pipeline/transcode-page.js";
import type { PipelineConfig, TranscodeResult } from "../pipeline/types.js";
import type { Operation } from "./operation.js";

export const transcode: Operation<typeof transcodeSchema, TranscodeResult, PipelineConfig> = {
  name: "transcode",
  summary: "Read a page, PDF, office file or feed as Markdown, with a signed receipt.",
  positional: ["url"],
  schema: transcodeSchema,
  async run(args, context, signal) {
    const result = await runRequest(context, args, signal, (request) => transcodePage(request, args));
    return result.ok ? result : withHealHint(result, args);
  },
};
