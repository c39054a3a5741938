// node examples/ai-sdk-agent.mjs <url>
import { occamTools } from "@occam/ai-sdk";
import { generateText, stepCountIs } from "ai";
import { MockLanguageModelV3 } from "ai/test";

const [url] = process.argv.slice(2);

// A scripted model, so that no API key is needed: it calls the tool and repeats the answer. Replace it with yours.
const model = new MockLanguageModelV3({
  async doGenerate({ prompt }) {
    const seen = prompt.at(-1).content[0].output?.value;
    const read = { type: "tool-call", toolCallId: "1", toolName: "occam", input: JSON.stringify({ url }) };
    return {
      content: [seen ? { type: "text", text: seen } : read],
      finishReason: { unified: seen ? "stop" : "tool-calls" },
      usage: { inputTokens: {}, outputTokens: {} },
      warnings: [],
    };
  },
});

const { text, steps } = await generateText({
  model,
  tools: occamTools({ profile: "basic" }),
  stopWhen: stepCountIs(5),
  prompt: `What does ${url} say?`,
});

console.log(text);
// The receipts never went through the model.
for (const { output } of steps.flatMap((step) => step.toolResults))
  if (output.ok) console.log(output.receipt.contentHash);
