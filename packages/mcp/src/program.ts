import { once } from "node:events";
import type { Writable } from "node:stream";
import { parseArgs } from "node:util";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { createOccam } from "@occam/core";
import { matchesHostList, parseHost } from "@occam/core/backend";
import { parseIntegerFlag, readEnvironment } from "@occam/core/operations";
import { findBrowserBackend, findOcrEngine, isProfile, PROFILES } from "@occam/core/tools";
import { createMcpServer, type McpOptions, version } from "./server.js";

const HELP = `Usage: occam-mcp [options]

Serves Occam's tools over MCP: on stdin and stdout, or with --mcp-http on HTTP.

  --profile <name>         ${PROFILES.join(", ")} (default: OCCAM_PROFILE, or reader)
  --max-answer-tokens <n>  token limit for one answer, text and data together (default: 25000)
  --allow-hosts <list>     read only these hosts and their subdomains (default: OCCAM_MCP_ALLOWED_HOSTS, or all)
  --session-profiles <list>  the saved logins that the model may use; "" for none
                           (default: all, but none over HTTP without OCCAM_MCP_TOKEN)
  --no-browser             never start a browser
  --mcp-http               serve Streamable HTTP at /mcp, and /health
  --host <address>         default 127.0.0.1; any but loopback needs OCCAM_MCP_TOKEN
  --port <n>               default 5055; 0 selects a free port
  --version, --help
`;

const FLAGS = {
  profile: { type: "string" },
  "max-answer-tokens": { type: "string" },
  "allow-hosts": { type: "string", multiple: true },
  "session-profiles": { type: "string" },
  "no-browser": { type: "boolean" },
  "mcp-http": { type: "boolean" },
  host: { type: "string" },
  port: { type: "string" },
  version: { type: "boolean" },
  help: { type: "boolean", short: "h" },
} as const;

const logMessage = (line: string) => process.stderr.write(`${line}\n`);

/** Serves until stdin closes or a signal arrives, and returns the exit status. */
export async function runProgram(args: string[], stdout: Writable): Promise<number> {
  try {
    const { values } = parseArgs({ args, options: FLAGS });
    if (values.help || values.version) stdout.write(values.help ? HELP : `${version}\n`);
    else await runServer(values, stdout);
    return 0;
  } catch (error) {
    logMessage(`occam-mcp: ${error instanceof Error ? error.message : error}`);
    return error instanceof TypeError ? 2 : 1;
  }
}

async function runServer(flags: ReturnType<typeof parseArgs<{ options: typeof FLAGS }>>["values"], stdout: Writable) {
  const { tools, settings, notices } = readEnvironment();
  for (const notice of notices) logMessage(notice);
  const profile = flags.profile?.toLowerCase() ?? tools.profile;
  if (!isProfile(profile))
    logMessage(`[occam.config] profile: expected one of ${PROFILES.join(", ")}, received "${profile}"; using reader.`);
  const allowUrl = createHostFilter(flags["allow-hosts"]?.flatMap((list) => list.split(",")) ?? tools.mcpAllowedHosts);
  if (allowUrl && tools.optIn.batch && tools.redisUrl) {
    throw new TypeError("--allow-hosts: cannot be combined with OCCAM_REDIS_URL, whose workers have their own policy.");
  }
  const client = createOccam({
    allowUrl,
    browser: flags["no-browser"] ? undefined : findBrowserBackend(import.meta.url),
    ocr: findOcrEngine(import.meta.url),
  });
  const batches =
    tools.optIn.batch && tools.redisUrl ? await connectQueue(tools.redisUrl, settings.batchMaxUrls) : undefined;
  // Without a token, any account on this machine can connect, whereas the profiles' files are readable only by their owner.
  const isUnauthenticated = flags["mcp-http"] && !tools.mcpToken;
  const options: McpOptions = {
    client,
    batches,
    profile: isProfile(profile) ? profile : "reader",
    sessionProfiles: flags["session-profiles"]?.split(/[\s,]+/).filter(Boolean) ?? (isUnauthenticated ? [] : true),
    maxAnswerTokens: parseIntegerFlag("max-answer-tokens", flags["max-answer-tokens"], 4000, 10_000_000),
  };

  const shutdownEvents = ["SIGINT", "SIGTERM"].map((signal) => once(process, signal));
  let server: { close(): Promise<void> };
  if (flags["mcp-http"]) {
    const { serveHttp } = await import("./http.js");
    const http = await serveHttp({
      ...options,
      host: flags.host,
      port: parseIntegerFlag("port", flags.port, 0, 65_535),
      token: tools.mcpToken,
    });
    logMessage(`occam-mcp: listening at ${http.url}`);
    server = http;
  } else {
    if (flags.host ?? flags.port) throw new TypeError("--host and --port require --mcp-http.");
    server = serveStdio(() => createMcpServer(options), { transport: new StdioServerTransport(process.stdin, stdout) });
    shutdownEvents.push(once(process.stdin, "end"), once(stdout, "close"));
  }
  // EPIPE also means that the client disconnected.
  await Promise.race(shutdownEvents).catch(() => {});
  await server.close();
  await Promise.all([client.close(), batches?.close()]);
}

function createHostFilter(hosts: readonly string[] | undefined) {
  const invalid = hosts?.find((host) => !parseHost(host));
  if (invalid !== undefined) throw new TypeError(`--allow-hosts: expected host or host:port, received "${invalid}".`);
  return hosts && ((url: URL) => matchesHostList(url, hosts));
}

async function connectQueue(redisUrl: string, maxUrls: number | undefined) {
  const { createQueue } = await import("@occam/queue").catch((cause) => {
    throw new Error("OCCAM_REDIS_URL needs the package @occam/queue, which could not be loaded.", { cause });
  });
  return createQueue({ redisUrl, maxUrls });
}
