// `@occam/core/backend`: what a package needs to implement a backend.
export type { Backend, BackendRequest, FetchedDocument } from "./backends/backend.js";
export { type BrowserAction, DEFAULT_ACTION_TIMEOUT_MS } from "./backends/browser-action.js";
export { findBrowserBackend } from "./backends/optional-browser.js";
export { CONTROL_PATTERNS } from "./classify/partial/controls.js";
export { type BrowserSettings, readEnvironment, resolveSettings, type Settings } from "./config.js";
export { createLimitError, type Failure, type FailureCode, type FailureDetails, OccamError } from "./failure.js";
export { findOcrEngine } from "./formats/ocr/optional-ocr.js";
export { readBody } from "./net/body.js";
export { connectChecked } from "./net/connect.js";
export {
  type Credential,
  matchesCookieDomain,
  type StorageState,
  type StoredCookie,
  selectCredentials,
} from "./net/credentials.js";
export { toNetworkError } from "./net/errors.js";
export { flattenHeaders } from "./net/headers.js";
export { matchesHostList, parseHost } from "./net/hosts.js";
export { resolveProxy, type UpstreamProxy } from "./net/proxy.js";
export { assertUrlAllowed, type NetworkPolicy } from "./net/ssrf-guard.js";
export { type Deadline, raceWithSignal, withDeadline } from "./scheduling/deadline.js";
export { Semaphore } from "./scheduling/semaphore.js";
export { getProfilePath } from "./sessions/profile.js";
export {
  importSession,
  listSessions,
  type SaveSessionOptions,
  type SessionSummary,
  saveSession,
} from "./sessions/profile-store.js";
export { isWebUrl, parseUrl, toRequestUrl } from "./url.js";
