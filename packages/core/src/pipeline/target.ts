import { OccamError } from "../failure.js";
import { type Credential, formatBasicAuthorization, listOriginHosts, selectCredentials } from "../net/credentials.js";
import { checkCookieExpiry } from "../sessions/expiry.js";
import { isPublicHeader, normalizeHeaders } from "../sessions/headers.js";
import { loadHeadersFile } from "../sessions/headers-file.js";
import { getProfileCredentials, loadProfile } from "../sessions/profile.js";
import { parseUrl, stripUserinfo } from "../url.js";
import type { ClientContext } from "./context.js";
import { getHandleRegistry } from "./handles.js";
import type { SessionOptions, SessionReport } from "./types.js";

/** The URL of a request, with its headers and credentials. */
export interface Target {
  /** Includes the fragment, and excludes the userinfo. */
  url: URL;
  /** `url` before normalization, for results and receipts. */
  href: string;
  /** Sent to every host. */
  headers: Record<string, string>;
  /** In ascending precedence: the headers file, the URL's userinfo, the session. */
  credentials: Credential[];
  /** Present if the request has a session, or sends a credential from the URL or the headers file. */
  session?: SessionReport;
  warnings: string[];
}

/** Resolves a URL or search handle, and loads the session. Sends no request. Throws an `OccamError`. */
export async function resolveTarget(
  context: ClientContext,
  urlOrHandle: string,
  options: SessionOptions,
): Promise<Target> {
  const input = getHandleRegistry(context).resolveHandle(urlOrHandle);
  const authorization = formatBasicAuthorization(parseUrl(input));
  const href = stripUserinfo(input);
  const url = new URL(href);

  const { headers, credentials, warnings } = await loadHeadersFile(context.settings.requestHeadersFile);
  if (authorization) credentials.push({ hosts: listOriginHosts(url), headers: { authorization } });
  const session = await loadSession(context, options, url);
  const selectApplied = (candidates: Credential[]) => selectCredentials(url, candidates, false);
  const { sessionProfile: profileId } = options;
  if (session && selectApplied(session).length === 0)
    warnings.push(`session_not_sent: the session's hosts do not include ${url.host}.`);
  if (session && profileId !== undefined) warnings.push(...checkCookieExpiry(profileId, selectApplied(session), url));

  credentials.push(...(session ?? []));
  const applied = selectApplied(credentials);
  const names = applied.flatMap(({ headers, storageState }) => [
    ...Object.keys(headers),
    ...(storageState?.cookies.length ? ["cookie"] : []),
  ]);
  const report = {
    ...(profileId !== undefined && { profileId, profileFound: true as const }),
    headersApplied: [...new Set(names)].map(capitalizeHeaderName),
  };
  const isAuthenticated = session !== undefined || !names.every(isPublicHeader);
  return { url, href, headers, credentials, ...(isAuthenticated && { session: report }), warnings };
}

async function loadSession(
  context: ClientContext,
  options: SessionOptions,
  url: URL,
): Promise<Credential[] | undefined> {
  const { session, sessionProfile } = options;
  if (sessionProfile === undefined) {
    return session && [{ hosts: session.hosts, headers: normalizeHeaders(session.headers, "The session") }];
  }
  if (session)
    throw new OccamError("invalid_arguments", "session: cannot be combined with sessionProfile. Pass only one.");
  return getProfileCredentials(await loadProfile(context.settings.sessionsRoot, sessionProfile, url.host), url);
}

const capitalizeHeaderName = (name: string) => name.replace(/\b[a-z]/g, (letter) => letter.toUpperCase());
