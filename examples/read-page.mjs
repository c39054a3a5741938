// node examples/read-page.mjs <url> [what you want to know]
import { transcode } from "@occam/core";

const [url, focusQuery] = process.argv.slice(2);
const page = await transcode(url, { maxTokens: 2000, focusQuery });

if (page.ok) {
  console.log(page.markdown);
  console.log(`\n${page.receipt.contentHash}`);
} else {
  console.error(`The content is unknown (${page.failure.code}): ${page.failure.message}`);
  process.exitCode = 1;
}
