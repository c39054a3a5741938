// node examples/mcp-client.mjs <url>
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [url] = process.argv.slice(2);
const server = fileURLToPath(new URL("../packages/mcp/dist/occam-mcp.js", import.meta.url));

const client = new Client({ name: "example", version: "1.0.0" });
await client.connect(new StdioClientTransport({ command: process.execPath, args: [server], env: process.env }));

const { content, structuredContent } = await client.callTool({ name: "occam", arguments: { url, budget: 2000 } });
console.log(content[0].text);
if (structuredContent.ok) console.log(structuredContent.receipt.contentHash);
await client.close();
