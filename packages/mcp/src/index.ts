export { type HttpOptions, type HttpServer, serveHttp } from "./http.js";
export { createMcpServer, type McpOptions } from "./server.js";
