import { fileURLToPath } from "node:url";
import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { occamTools as aiTools } from "@occam/ai-sdk";
import { occamTools as langchainTools } from "@occam/langchain";
import { createMcpServer } from "@occam/mcp";
import { expect, onTestFinished } from "vitest";
import { createLocalClient } from "../support/client.js";
import { createArticle } from "../support/pages.js";
import { serveRoutes } from "../support/server.js";

export const SERVER = fileURLToPath(new URL("../../packages/mcp/dist/occam-mcp.js", import.meta.url));

const createSection = (i) =>
  `<h2>Stop ${i}</h2><p>${`At stop ${i} the ferry waits for the tide, and the crew count the bicycles before they let anyone on. `.repeat(4)}</p>`;

/** About 110 tokens for each section. */
export const createLongPage = (sections) =>
  createArticle(Array.from({ length: sections }, (_, i) => createSection(i)).join(""));

/** A site, and a search engine that finds two of its pages. `/search` answers as SearXNG would. */
export async function startSite(routes = {}) {
  const all = { "/": createArticle(), "/long": createLongPage(300), ...routes };
  const site = await serveRoutes(all);
  const results = ["/long", "/gone"].map((path) => ({ url: site.origin + path, title: path, content: "The ferry" }));
  all["/search"] = { headers: { "content-type": "application/json" }, body: JSON.stringify({ results }) };
  const config = { searchProvider: "searxng", searchUrl: site.origin };
  const env = { OCCAM_ALLOW_PRIVATE_URLS: "1", OCCAM_SEARCH_PROVIDER: "searxng", OCCAM_SEARCH_URL: site.origin };
  return { ...site, routes: all, env, client: createLocalClient(config) };
}

/** A route that never responds, and an assertion that cancelling its request closes the socket. */
export function createHangingRoute() {
  const events = {};
  const arrived = new Promise((resolve) => (events.arrive = resolve));
  const closed = new Promise((resolve) => (events.close = resolve));
  const route = (_, response) => {
    response.on("close", events.close);
    events.arrive();
  };
  async function expectCancelled(read) {
    const controller = new AbortController();
    const reading = read(controller.signal);
    await arrived;
    controller.abort();
    await expect(reading).rejects.toThrow();
    await closed;
  }
  return { route, arrived, expectCancelled };
}

/** Splits an answer into its header fields and the text between the tags. */
export function parseAnswer(text) {
  const [, tag] = /^<(untrusted-\w+)>$/m.exec(text) ?? [];
  const pieces = tag ? text.split(new RegExp(`\\n</?${tag}>(?:\\n|$)`)) : [text];
  const lines = pieces.flatMap((piece, i) => (i % 2 ? [] : piece.split("\n"))).filter(Boolean);
  const header = Object.fromEntries(lines.map((line) => line.split(/: (.*)/, 2)));
  return { tag, lines, header, bodies: pieces.filter((_, i) => i % 2) };
}

export const createMcpCaller = (client) => async (name, args, signal) => {
  const params = { name, arguments: args };
  const answer = await (client instanceof Client
    ? client.callTool(params, { signal })
    : client.callTool(params, undefined, { signal }));
  return { text: answer.content[0].text, result: answer.structuredContent, isError: answer.isError === true, answer };
};

/** Each adapter behind one interface: `tools` as declared to the model, and `call`. */
export const adapters = {
  async MCP(options) {
    const [clientTransport, serverTransport] = InMemoryTransport.createLinkedPair();
    await createMcpServer(options).connect(serverTransport);
    const client = new Client({ name: "test", version: "1" });
    await client.connect(clientTransport);
    onTestFinished(() => client.close());
    return { tools: (await client.listTools()).tools, call: createMcpCaller(client), client };
  },
  async LangChain(options) {
    const tools = langchainTools(options);
    return {
      tools: tools.map(({ name, description, schema }) => ({ name, description, inputSchema: schema })),
      async call(name, args, signal) {
        const tool = tools.find((each) => each.name === name);
        const message = await tool.invoke({ type: "tool_call", id: "1", name, args }, { signal });
        return { text: message.content, result: message.artifact, isError: message.status === "error" };
      },
    };
  },
  async "AI SDK"(options) {
    const tools = aiTools(options);
    return {
      tools: Object.entries(tools).map(([name, { description, inputSchema }]) => ({
        name,
        description,
        inputSchema: inputSchema.jsonSchema,
      })),
      async call(name, input, abortSignal) {
        const output = await tools[name].execute(input, { abortSignal, toolCallId: "1", messages: [] });
        // Chat applications store the output as JSON, and make the model's view from it in a later request.
        const { modelText, ...result } = JSON.parse(JSON.stringify(output));
        const { type, value } = tools[name].toModelOutput({ output: { ...result, modelText } });
        return { text: value, result, isError: type === "error-text" };
      },
    };
  },
};
