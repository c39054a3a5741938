export { type BrowserOptions, playwrightBackend } from "./backend.js";
export { checkBrowser, type WorkingBrowser } from "./check.js";
export { captureLogin, type LoginOptions } from "./login.js";
