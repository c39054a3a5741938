import { AIMessage } from "@langchain/core/messages";
import { fakeModel } from "@langchain/core/testing";
import { convertToOpenAITool } from "@langchain/core/utils/function_calling";
import { occamTools as aiTools } from "@occam/ai-sdk";
import { occamTools as langchainTools, OccamLoader } from "@occam/langchain";
import { generateText, stepCountIs } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { createAgent } from "langchain";
import { describe, expect, test } from "vitest";
import { createArticle } from "../support/pages.js";
import { parseAnswer, startSite } from "./support.js";

/** Each step is derived from the previous answer's text only, as a model's would be. */
const SCRIPT = [
  () => ["occam_search", { query: "ferry" }],
  (text) => ["occam", { url: /^S1/m.exec(text)[0], budget: 400, task: null }],
  (text) => ["occam", { url: "S1", cursor: parseAnswer(text).header.next_cursor }],
  () => ["occam", { url: "S2" }],
];

function expectScriptedAnswers([search, first, second, failure], results) {
  expect(search).toContain("/long");
  expect(parseAnswer(first).bodies[0]).toMatch(/^# Crossing the river/);
  expect(parseAnswer(second).bodies[0]).toMatch(/## Stop 3/);
  expect(Number(parseAnswer(second).header.tokens)).toBeLessThanOrEqual(400);
  expect(parseAnswer(failure).header).toMatchObject({ failed: "http_404", content: "unknown." });
  expect(results.map(({ ok }) => ok)).toEqual([true, true, true, false]);
  expect(first).not.toContain(results[1].receipt.signed.sig);
}

test("a LangChain agent searches, transcodes, follows a cursor and receives a failure", async () => {
  const { client } = await startSite();
  const model = fakeModel();
  for (const [i, step] of SCRIPT.entries()) {
    model.respond((messages) => {
      const [name, args] = step(messages.at(-1).content);
      return new AIMessage({ content: "", tool_calls: [{ id: `call-${i}`, name, args }] });
    });
  }
  model.respond(new AIMessage("Done."));
  const tools = langchainTools({ client });
  const { messages } = await createAgent({ model, tools }).invoke({ messages: "When is the last ferry?" });

  const answers = messages.filter(({ type }) => type === "tool");
  expectScriptedAnswers(
    answers.map(({ content }) => content),
    answers.map(({ artifact }) => artifact),
  );
  expect(messages.at(-1).content).toBe("Done.");
  expect(convertToOpenAITool(tools[0]).function.parameters.required).toEqual(["url"]);
});

test("an AI SDK agent searches, transcodes, follows a cursor and receives a failure", async () => {
  const { client } = await startSite();
  const seen = [];
  const model = new MockLanguageModelV3({
    async doGenerate({ prompt }) {
      if (prompt.at(-1).role === "tool") seen.push(prompt.at(-1).content[0].output.value);
      const [toolName, input] = SCRIPT[seen.length]?.(seen.at(-1)) ?? [];
      const call = { type: "tool-call", toolCallId: `call-${seen.length}`, toolName, input: JSON.stringify(input) };
      return {
        content: [toolName ? call : { type: "text", text: "Done." }],
        finishReason: { unified: toolName ? "tool-calls" : "stop" },
        usage: { inputTokens: {}, outputTokens: {} },
        warnings: [],
      };
    },
  });
  const { text, steps } = await generateText({
    model,
    tools: aiTools({ client }),
    prompt: "When?",
    stopWhen: stepCountIs(9),
  });

  expectScriptedAnswers(
    seen,
    steps.flatMap(({ toolResults }) => toolResults.map(({ output }) => output)),
  );
  expect(text).toBe("Done.");
});

describe("OccamLoader", () => {
  test("loads each whole page in order, and reports a failure instead of loading it", async () => {
    const { client, origin } = await startSite();
    const reportedSources = [];
    const urls = ["/long", "/gone", "/"].map((path) => origin + path);
    const loader = new OccamLoader(urls, { client, onFailure: ({ source }) => reportedSources.push(source) });
    const documents = await loader.load();

    expect(documents.map(({ metadata }) => metadata.source)).toEqual([urls[0], urls[2]]);
    const [{ pageContent, metadata }] = documents;
    expect(pageContent).toContain("## Stop 299");
    expect(metadata).toMatchObject({ title: "Crossing the river", headings: [], contentHash: expect.any(String) });
    expect((await client.verify(metadata.receipt, { markdown: pageContent })).verdict).toBe("verified");
    expect(loader.failures).toMatchObject([{ source: urls[1], failure: { code: "http_404" } }]);
    expect(reportedSources).toEqual([urls[1]]);
  });

  test("loads chunks with their heading paths", async () => {
    const { client, origin } = await startSite();
    const documents = await new OccamLoader(`${origin}/long`, { client, chunkTokens: 128 }).load();
    const { metadata } = documents.find(({ pageContent }) => pageContent.includes("At stop 42 "));
    expect(metadata).toMatchObject({ headings: ["Crossing the river", "Stop 42"] });
    // The heading has no id, so no anchor would resolve in the page.
    expect(metadata.anchor).toBeUndefined();
  });

  test("crawls a site and reports whether the crawl is complete", async () => {
    const { client, origin } = await startSite({ "/fares": createArticle("", "Fares") });
    const loader = new OccamLoader(`${origin}/`, { client, crawl: { sitemaps: false } });
    expect((await loader.load()).map(({ metadata }) => metadata.title)).toEqual(["Crossing the river", "Fares"]);
    expect(loader.failures.map(({ source }) => source).sort()).toEqual([`${origin}/contact`, `${origin}/privacy`]);
    expect(loader.summaries).toMatchObject([{ complete: true, read: 2 }]);
  });

  test("marks a truncated page as partial, and throws for an invalid option", async () => {
    const { client, origin } = await startSite();
    expect((await new OccamLoader(`${origin}/long`, { client, maxTokens: 200 }).load())[0].metadata.partial).toBe(true);
    await expect(new OccamLoader(origin, { client, chunkSize: 9 }).load()).rejects.toThrow("chunkSize");
  });
});
