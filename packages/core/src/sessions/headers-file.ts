import type { Credential } from "../net/credentials.js";
import { parseObject, readText } from "../storage/read-file.js";
import { formatHostsLine, isPublicHeader, parseHeadersAndHosts } from "./headers.js";

export interface OperatorHeaders {
  /** Sent to all hosts. */
  headers: Record<string, string>;
  credentials: Credential[];
  warnings: string[];
}

/** With `_occam.hosts`, all headers are a credential for those hosts. Without it, only public headers are sent. */
export async function loadHeadersFile(path: string | undefined): Promise<OperatorHeaders> {
  const emptyResult = { headers: {}, credentials: [], warnings: [] };
  if (path === undefined) return emptyResult;
  const file = parseObject(await readText(path).catch(() => ""));
  if (!file) return { ...emptyResult, warnings: [`headers_file_ignored: ${path} is missing or is not a JSON object.`] };

  const { headers, hosts } = parseHeadersAndHosts(file, path);
  if (hosts) return { ...emptyResult, credentials: [{ hosts, headers }] };
  const withheldNames = Object.keys(headers).filter((name) => !isPublicHeader(name));
  for (const name of withheldNames) delete headers[name];
  const hint = `is sent only once ${path} names its hosts: ${formatHostsLine("example.com")}.`;
  return {
    ...emptyResult,
    headers,
    warnings: withheldNames.map((name) => `headers_file_credential_withheld: ${name} ${hint}`),
  };
}
