import type { OpenTab } from "../chromium/tab.js";
import type { Navigation } from "./navigation.js";
import type { NetworkActivity } from "./network-activity.js";
import type { PageScripts } from "./page-scripts.js";
import type { Settler } from "./settler.js";

/** A loaded page, and the objects that observe it. */
export interface LivePage {
  tab: OpenTab;
  navigation: Navigation;
  network: NetworkActivity;
  scripts: PageScripts;
  settler: Settler;
  /** Aborts when the request ends. */
  signal: AbortSignal;
}
