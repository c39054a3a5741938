import type { Socket } from "node:net";
import { Agent, buildConnector, type Dispatcher, errors } from "undici";
import { getErrorCode } from "../failure.js";
import { withDeadline } from "../scheduling/deadline.js";
import { connectChecked } from "./connect.js";
import { MAX_HEADER_BYTES } from "./errors.js";
import type { NetworkPolicy } from "./ssrf-guard.js";

const CONNECT_TIMEOUT_MS = 15_000;
const RESET_ERROR_CODE = "CONNECTION_RESET";

type Request = Dispatcher.RequestOptions & { signal: AbortSignal };

/** Keep-alive connections. An address is validated only on connect, so each `NetworkPolicy` needs its own pool. */
export class ConnectionPool {
  // Over HTTP/2, a stream reset with NO_ERROR ends like a complete body, so a truncated page would be signed.
  readonly #startTls = buildConnector({ timeout: 0, allowH2: false });
  readonly #agent = new Agent({
    maxHeaderSize: MAX_HEADER_BYTES,
    // The request's `timeoutMs` covers both headers and body.
    headersTimeout: 0,
    bodyTimeout: 0,
    connect: (options, callback) => {
      const url = new URL(`${options.protocol}//${options.host}`);
      withDeadline(CONNECT_TIMEOUT_MS, `Connecting to ${url.host}`, this.#requestSignal, (signal) =>
        this.#openSocket(url, options, signal),
      ).then(
        (socket) => callback(null, socket),
        (cause) => callback(cause instanceof Error ? cause : new Error("Aborted", { cause }), null),
      );
    },
  });
  /** undici passes no signal to the connector, but calls it synchronously from `request`. */
  #requestSignal?: AbortSignal;

  constructor(private readonly policy: NetworkPolicy) {}

  /** Retries a GET once if the server closes or resets a keep-alive connection as it is reused. */
  sendRequest(options: Request): Promise<Dispatcher.ResponseData> {
    return this.#dispatchRequest(options).catch((error) => {
      const isDisconnect = error instanceof errors.SocketError || getErrorCode(error) === RESET_ERROR_CODE;
      const wasReused = isDisconnect && Boolean(error.socket?.bytesRead);
      if (!wasReused || options.method !== "GET") throw error;
      return this.#dispatchRequest(options);
    });
  }

  close(): Promise<void> {
    return this.#agent.destroy();
  }

  #dispatchRequest(options: Request): Promise<Dispatcher.ResponseData> {
    this.#requestSignal = options.signal;
    const response = this.#agent.request(options);
    this.#requestSignal = undefined;
    return response;
  }

  async #openSocket(url: URL, options: buildConnector.Options, signal: AbortSignal): Promise<Socket> {
    const tcpSocket = await connectChecked(url, this.policy, signal);
    if (url.protocol === "http:") return tcpSocket.on("error", markConnectionReset);
    signal.addEventListener("abort", () => tcpSocket.destroy());
    return new Promise((resolve, reject) => {
      this.#startTls({ ...options, httpSocket: tcpSocket }, (error, socket) =>
        error ? reject(error) : resolve(socket.on("error", markConnectionReset)),
      );
    });
  }
}

/** undici treats ECONNRESET as the normal end of a body without Content-Length, which would hide truncation. */
function markConnectionReset(this: Socket, error: Error): void {
  if (getErrorCode(error) === "ECONNRESET")
    Object.assign(error, { code: RESET_ERROR_CODE, socket: { bytesRead: this.bytesRead } });
}
