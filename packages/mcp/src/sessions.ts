import { randomUUID } from "node:crypto";
import { type Server, WebStandardStreamableHTTPServerTransport as Transport } from "@modelcontextprotocol/server";

/** Most clients never close their session, so above this count the least recently used one is evicted. */
const MAX_SESSIONS = 256;

/** Routes the clients that send `initialize` to one server each, by a secret session id. */
export class SessionRouter {
  /** The least recently used comes first. */
  readonly #transports = new Map<string, Transport>();

  constructor(readonly createServer: () => Server) {}

  async fetch(request: Request): Promise<Response> {
    const id = request.headers.get("mcp-session-id");
    if (id === null) return this.#startSession(request);
    const transport = this.#transports.get(id);
    if (!transport) {
      const error = { code: -32001, message: "The session has ended. Initialize a new one." };
      return Response.json({ jsonrpc: "2.0", id: null, error }, { status: 404 });
    }
    this.#transports.delete(id);
    this.#transports.set(id, transport);
    return transport.handleRequest(request);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#transports.values()].map((transport) => transport.close()));
  }

  async #startSession(request: Request): Promise<Response> {
    const transport: Transport = new Transport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: async (id) => {
        this.#transports.set(id, transport);
        if (this.#transports.size > MAX_SESSIONS) await this.#transports.values().next().value?.close();
      },
    });
    transport.onclose = () => this.#transports.delete(transport.sessionId ?? "");
    await this.createServer().connect(transport);
    const response = await transport.handleRequest(request);
    if (transport.sessionId === undefined) await transport.close();
    return response;
  }
}
