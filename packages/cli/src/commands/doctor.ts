import { accessSync, constants, existsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { listSessions, OccamError, readEnvironment, resolveSettings, type Settings } from "@occam/core/backend";
import type { Command } from "commander";
import { EXIT, type Invocation } from "../io/invocation.js";
import { printText } from "../io/output.js";
import { importBrowserPackage } from "./session.js";

interface Check {
  name: string;
  ok: boolean;
  found: string;
  /** A shell command that fixes the failure. */
  fix?: string;
}

export function defineCommand(command: Command, invocation: Invocation): void {
  command.addHelpText("after", "\nMakes no request. Exits with 1 if a check fails.").action(async () => {
    const settings = resolveSettings(invocation.config);
    const checks = [
      await runCheck("browser", checkBrowserLaunch),
      ...checkDirectories(settings),
      await runCheck("sessions", () => checkSessions(settings.sessionsRoot)),
      checkEnvironment(),
    ];
    const ok = checks.every((check) => check.ok);
    invocation.reportResult({ ok, node: process.versions.node, checks }, () =>
      printText(checks.map(formatCheck).join("\n")),
    );
    if (!ok) invocation.status = EXIT.failed;
  });
}

const formatCheck = ({ name, ok, found, fix }: Check) =>
  `${ok ? "ok  " : "FAIL"}  ${name.padEnd(10)}  ${found}${fix ? `\n${"Fix: ".padStart(23)}${fix}` : ""}`;

async function runCheck(name: string, check: () => Promise<string>): Promise<Check> {
  try {
    return { name, ok: true, found: await check() };
  } catch (error) {
    if (!(error instanceof OccamError)) throw error;
    return { name, ok: false, found: error.message, fix: error.details.fix?.command };
  }
}

async function checkBrowserLaunch(): Promise<string> {
  const { path, version } = await (await importBrowserPackage()).checkBrowser();
  return `${path} starts (version ${version})`;
}

async function checkSessions(root: string): Promise<string> {
  const profiles = await listSessions(root);
  const errors = profiles.flatMap(({ id, problem }) => (problem ? `${id}: ${problem}` : []));
  if (errors.length > 0) throw new OccamError("invalid_session_profile", errors.join(" "));
  return `${profiles.length} in ${root}`;
}

function checkDirectories({ home, keysRoot, receipts }: Settings): Check[] {
  return [checkWritable("home", home), ...(receipts ? [checkWritable("keys", keysRoot)] : [])];
}

/** Directories are created on first use, so this checks the nearest existing ancestor. */
function checkWritable(name: string, directory: string): Check {
  let nearest = directory;
  while (!existsSync(nearest) && nearest !== dirname(nearest)) nearest = dirname(nearest);
  if (!statSync(nearest).isDirectory()) return { name, ok: false, found: `${nearest} is a file, not a directory.` };
  try {
    accessSync(nearest, constants.W_OK);
    return { name, ok: true, found: nearest === directory ? directory : `${directory} (created on first use)` };
  } catch {
    return { name, ok: false, found: `${nearest} is not writable. Choose another directory with --home.` };
  }
}

function checkEnvironment(): Check {
  const { notices } = readEnvironment();
  return {
    name: "settings",
    ok: notices.length === 0,
    found: notices.join(" ") || "no OCCAM_* number is out of range",
  };
}
