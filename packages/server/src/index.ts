export { serveUntilSignal } from "./serve.js";
export { type OccamServer, type ServerOptions, startServer } from "./server.js";
