import { transcodeManySchema } from "../crawl/options.js";
import { openOutputDirectory, outputDirectoryField, saveBatch } from "../crawl/output/save-results.js";
import type { TranscodeManyResult } from "../crawl/transcode-many-types.js";
import { transcodeUrls } from "../crawl/transcode-urls.js";
import type { PipelineConfig } from "../pipeline/types.js";
import { assertNoConflicts } from "../shape/options.js";
import { stripUserinfo } from "../url.js";
import type { Operation } from "./operation.js";

const schema = transcodeManySchema.extend({ outputDirectory: outputDirectoryField });

export const transcodeMany: Operation<typeof schema, AsyncIterable<TranscodeManyResult>, PipelineConfig> = {
  name: "transcodeMany",
  summary: "Read many URLs concurrently.",
  positional: ["urls"],
  schema,
  async run({ outputDirectory, ...args }, context, signal) {
    assertNoConflicts(args);
    if (outputDirectory === undefined) return transcodeUrls(args, context, signal);
    const output = await openOutputDirectory(outputDirectory, args);
    const savedUrls = new Set(output.resume.map(({ url }) => url));
    return saveBatch(
      output,
      transcodeUrls(args, context, signal, (url) => savedUrls.has(stripUserinfo(url))),
    );
  },
};
