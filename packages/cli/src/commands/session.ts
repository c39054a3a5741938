import { createInterface } from "node:readline";
import {
  findBrowserBackend,
  getProfilePath,
  importSession,
  listSessions,
  matchesHostList,
  OccamError,
  parseUrl,
  resolveSettings,
  type SessionSummary,
  type StorageState,
  saveSession,
} from "@occam/core/backend";
import { toFailure } from "@occam/core/operations";
import { type Command, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import type { Invocation } from "../io/invocation.js";
import { logMessage, printText } from "../io/output.js";

interface HostFlags {
  host?: string[];
}

const createHostOption = (defaultDescription: string) =>
  new Option(
    "--host <host[:port]>",
    `A host that may see the login. Repeatable. By default, ${defaultDescription}.`,
  ).argParser<string[]>((host, previous = []) => [...previous, host]);

export function defineCommand(command: Command, invocation: Invocation): void {
  const getSessionsRoot = () => resolveSettings(invocation.config).sessionsRoot;
  const reportSessions = async (work: () => Promise<SessionSummary | SessionSummary[]>) => {
    try {
      const sessions = [await work()].flat();
      invocation.reportResult({ ok: true, sessions }, () => {
        if (sessions.length === 0) logMessage(`There is no profile in ${getSessionsRoot()}.`);
        printText(sessions.map(formatSession).join("\n"));
      });
    } catch (error) {
      invocation.signal.throwIfAborted();
      invocation.reportResult(toFailure(error));
    }
  };

  command.addHelpText("after", "\nUse a profile with: occam <url> --session-profile <id>");
  command
    .command("login <id> <url>")
    .description("Open a window to log in, then save the login as a profile.")
    .addOption(createHostOption("the site of the URL"))
    .action((id: string, url: string, { host }: HostFlags) =>
      reportSessions(() => recordLogin(id, url, host, invocation)),
    );
  command
    .command("import <id> <file>")
    .description("Save a Playwright storage state, a JSON array of cookies or a cookies.txt as a profile.")
    .addOption(createHostOption("every host in the file"))
    .action((id: string, file: string, { host }: HostFlags) =>
      reportSessions(() => importSession(getSessionsRoot(), id, file, { hosts: host })),
    );
  command
    .command("list")
    .description("List the profiles, without their values.")
    .action(() => reportSessions(() => listSessions(getSessionsRoot())));
}

/** Imports `@occam/browser`, which is optional. */
export async function importBrowserPackage() {
  if (findBrowserBackend(import.meta.url)) return import("@occam/browser");
  // An install from git has every package, so this installation came from tarballs.
  const command = `npm install ./occam-browser-${manifest.version}.tgz`;
  const message =
    "@occam/browser is not installed, so no page can be rendered. " +
    "In a clone of Occam, `npm pack -w @occam/browser` makes its tarball.";
  throw new OccamError("workers_unavailable", message, {
    fix: { kind: "install_package", command, rootRequired: false },
  });
}

async function recordLogin(id: string, address: string, hosts: string[] | undefined, invocation: Invocation) {
  const settings = resolveSettings(invocation.config);
  // Validate `id` and `address` before the user types a password.
  getProfilePath(settings.sessionsRoot, id);
  const url = parseUrl(address);
  if (hosts && !matchesHostList(url, hosts))
    logMessage(`warning: ${url.host} is not one of the hosts whose login is kept.`);
  const previous = (await listSessions(settings.sessionsRoot)).find((profile) => profile.id === id);

  const { captureLogin } = await importBrowserPackage();
  const input = createInterface({ input: process.stdin });
  const state = await captureLogin(url.href, {
    policy: settings,
    done: new Promise((resolve) => input.once("line", resolve)),
    onOpen: () => logMessage("Log in in the window. Then press Enter here, or close the window."),
    signal: invocation.signal,
  }).finally(() => input.close());

  // A profile with manually added headers keeps its existing host list.
  const allowedHosts = hosts ?? (previous?.headerNames.length ? undefined : listSiteHosts(url, state));
  const saved = await saveSession(settings.sessionsRoot, id, state, { hosts: allowedHosts });
  const droppedDomains = [...new Set(state.cookies.map(({ domain }) => stripLeadingDot(domain)))].filter(
    (name) => !saved.hosts.some((host) => matchesHostList(new URL(`http://${name}`), [host.replace(/:\d+$/, "")])),
  );
  if (droppedDomains.length > 0)
    logMessage(`Not kept: cookies of ${droppedDomains.join(", ")}. Name a host with --host to keep its cookies.`);
  return saved;
}

/** The URL's host and its parent domains that have cookies. An identity provider's cookies are excluded. */
function listSiteHosts(url: URL, { cookies }: StorageState): string[] {
  const parentDomainCookies = cookies.filter(
    ({ domain }) => domain.startsWith(".") && `.${url.hostname}`.endsWith(domain),
  );
  return [...new Set([url.host, ...parentDomainCookies.map(({ domain }) => stripLeadingDot(domain))])];
}

const stripLeadingDot = (domain: string) => domain.replace(/^\./, "");

function formatSession({ id, hosts, cookieCount, expiredCookieCount, headerNames, problem }: SessionSummary): string {
  if (problem) return `${id}\tunusable: ${problem}`;
  const expired = expiredCookieCount > 0 ? ` (${expiredCookieCount} expired)` : "";
  const headers = headerNames.length > 0 ? `\theaders: ${headerNames.join(", ")}` : "";
  return `${id}\thosts: ${hosts.join(", ")}\tcookies: ${cookieCount}${expired}${headers}`;
}
