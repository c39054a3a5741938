import { Crawler } from "../crawl/crawler.js";
import { crawlSchema } from "../crawl/options.js";
import { openOutputDirectory, outputDirectoryField, saveCrawl } from "../crawl/output/save-results.js";
import type { CrawlResult } from "../crawl/types.js";
import { compileUrlPatterns } from "../crawl/url-patterns.js";
import { OccamError } from "../failure.js";
import type { PipelineConfig } from "../pipeline/types.js";
import { assertNoConflicts } from "../shape/options.js";
import type { Operation } from "./operation.js";

const schema = crawlSchema.extend({ outputDirectory: outputDirectoryField });

export interface StartedCrawl {
  crawler: Crawler;
  results: AsyncIterable<CrawlResult>;
}

export const crawl: Operation<typeof schema, StartedCrawl, PipelineConfig> = {
  name: "crawl",
  summary: "Crawl a site, or one directory of it.",
  positional: ["url"],
  schema,
  async run({ outputDirectory, ...args }, context, signal) {
    assertNoConflicts(args);
    await compileUrlPatterns(args);
    if (outputDirectory === undefined) {
      const crawler = new Crawler(context, args, signal);
      return { crawler, results: crawler };
    }
    if ((args.previous ?? args.resume) !== undefined)
      throw new OccamError(
        "invalid_arguments",
        "outputDirectory: cannot be combined with previous or resume, which it supplies.",
      );
    const output = await openOutputDirectory(outputDirectory, args);
    const crawler = new Crawler(context, { ...args, previous: output.previous, resume: output.resume }, signal);
    return { crawler, results: saveCrawl(output, crawler) };
  },
};
