#!/usr/bin/env node
import { parseArgs } from "node:util";
import { findBrowserBackend, findOcrEngine } from "@occam/core/backend";
import { parseIntegerFlag, readEnvironment } from "@occam/core/operations";
import { version } from "./routes/route-table.js";
import { serveUntilSignal } from "./serve.js";

const HELP = `Usage: occam-server [options]

Serves the Firecrawl API (v1 and v2). Settings come from OCCAM_* environment variables.

  --host <address>  default 127.0.0.1; any but loopback needs OCCAM_SERVER_TOKEN
  --port <n>        default 3002; 0 selects a free port
  --version, --help
`;

try {
  const { values } = parseArgs({
    options: {
      host: { type: "string" },
      port: { type: "string" },
      version: { type: "boolean" },
      help: { type: "boolean", short: "h" },
    },
  });
  if (values.help || values.version) process.stdout.write(values.help ? HELP : `${version}\n`);
  else {
    for (const notice of readEnvironment().notices) process.stderr.write(`${notice}\n`);
    await serveUntilSignal({
      host: values.host,
      port: parseIntegerFlag("port", values.port, 0, 65_535),
      config: { browser: findBrowserBackend(import.meta.url), ocr: findOcrEngine(import.meta.url) },
    });
  }
} catch (error) {
  process.stderr.write(`occam-server: ${error instanceof Error ? error.message : error}\n`);
  process.exitCode = error instanceof TypeError ? 2 : 1;
}
