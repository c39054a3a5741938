import { resolve } from "node:path";
import { createOccam, type Failed, type Occam, type OccamConfig } from "@occam/core";
import { findBrowserBackend, findOcrEngine } from "@occam/core/backend";
import { readEnvironment } from "@occam/core/operations";
import { Option } from "commander";
import { logFailure, logMessage, logWarnings, printJson } from "./output.js";

export const EXIT = { done: 0, failed: 1, usage: 2, interrupted: 130 } as const;

/** Invalid command-line usage; exit status 2. */
export class UsageError extends Error {}

interface SharedOptions {
  json?: boolean;
  home?: string;
  allowPrivateUrls?: boolean;
  allowPrivateHost?: string[];
  receipts?: boolean;
  browser?: boolean;
}

export const createSharedOptions = () => [
  new Option("--json", "Print the whole result as JSON."),
  new Option("--home <directory>", "Directory for keys, sessions, playbooks and the cache (default ~/.occam)."),
  new Option("--allow-private-urls", "Allow loopback and private addresses."),
  new Option("--allow-private-host <host>", "Allow them for this host or host:port alone. Repeatable.").argParser<
    string[]
  >((hosts, previous = []) => [...previous, ...hosts.split(",").map((host) => host.trim())]),
  new Option("--no-receipts", "Do not sign receipts or create a key."),
  new Option("--no-browser", "Never start a browser."),
];

/** State shared by all commands: the client, the signal that SIGINT aborts, and result output. */
export class Invocation {
  status: number = EXIT.done;
  readonly #getOptions: () => SharedOptions;
  readonly #abortController = new AbortController();
  readonly signal: AbortSignal = this.#abortController.signal;
  #client: Occam | undefined;

  constructor(getOptions: () => SharedOptions) {
    this.#getOptions = getOptions;
    // `once`, so that a second SIGINT terminates the process immediately.
    process.once("SIGINT", () => this.#stop(EXIT.interrupted));
    process.stderr.on("error", () => {});
    process.stdout.on("error", (error: NodeJS.ErrnoException) => {
      // A consumer such as `head` closed the pipe, which is not an error.
      if (error.code === "EPIPE") return this.#stop(this.status);
      logMessage(`error: The output could not be written (${error.code}).`);
      this.#stop(EXIT.failed);
    });
  }

  get json(): boolean {
    return this.#getOptions().json === true;
  }

  /** The settings from flags. Undefined ones fall back to the environment. */
  get config(): OccamConfig {
    const { home, allowPrivateUrls, allowPrivateHost, receipts } = this.#getOptions();
    return {
      home: home ? resolve(home) : undefined,
      allowPrivateUrls: allowPrivateUrls ?? allowPrivateHost,
      receipts: receipts === false ? false : undefined,
    };
  }

  get client(): Occam {
    this.#client ??= createOccam(this.createClientConfig());
    return this.#client;
  }

  /** Adds the browser and the OCR engine to `config` if they are installed, and reports invalid variables. */
  createClientConfig(): OccamConfig {
    for (const notice of readEnvironment().notices) logMessage(notice);
    const browser = this.#getOptions().browser === false ? undefined : findBrowserBackend(import.meta.url);
    return { ocr: findOcrEngine(import.meta.url), ...this.config, ...(browser && { browser }) };
  }

  /** Prints `result` with `format`, unless it is a failure or `--json` is set, and sets the exit status. */
  reportResult<T extends object>(result: T | Failed, format: (result: T) => void = printJson): void {
    if (this.json) printJson(result);
    if (isFailed(result)) {
      this.status = result.failure.code === "invalid_arguments" ? EXIT.usage : EXIT.failed;
      logFailure(result);
    } else if (!this.json) {
      format(result);
    }
    // The lint operation succeeded, but the playbook has errors.
    if ("agentReady" in result && !result.agentReady) this.status = EXIT.failed;
    logWarnings(result);
  }

  async close(): Promise<void> {
    await this.#client?.close();
  }

  #stop(status: number): void {
    this.status = status;
    process.exitCode = status;
    this.#abortController.abort();
  }
}

const isFailed = (result: object): result is Failed => "failure" in result && "ok" in result && result.ok === false;
