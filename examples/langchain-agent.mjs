// node examples/langchain-agent.mjs <url>
import { fakeModel } from "@langchain/core/testing";
import { occamTools } from "@occam/langchain";
import { AIMessage, createAgent } from "langchain";

const [url] = process.argv.slice(2);

// A scripted model, so that no API key is needed: it calls the tool and repeats the answer. Replace it with yours.
const model = fakeModel()
  .respondWithTools([{ name: "occam", args: { url } }])
  .respond((messages) => new AIMessage(messages.at(-1).content));

const agent = createAgent({ model, tools: occamTools({ profile: "basic" }) });
const { messages } = await agent.invoke({ messages: `What does ${url} say?` });

console.log(messages.at(-1).content);
// The receipts never went through the model.
for (const { artifact } of messages) if (artifact?.ok) console.log(artifact.receipt.contentHash);
