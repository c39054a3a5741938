import type { FailureCode } from "../failure.js";

const describeWall = (code: FailureCode, subject: string) => ({
  code,
  message: `The response is ${subject}, not the requested page.`,
});
const CHALLENGE = describeWall("captcha_or_challenge", "a bot detection challenge");
const LOGIN = describeWall("requires_login", "a login prompt");

/** The failure for each `reason` that classification gives. */
export const WALL_FAILURES = {
  vendor_challenge: CHALLENGE,
  challenge_wording: CHALLENGE,
  captcha_widget: CHALLENGE,
  rate_limit: { code: "captcha_or_challenge", message: "The response is a rate limit notice. Wait before retrying." },
  redirected_to_login: LOGIN,
  login_form: LOGIN,
  login_prompt: LOGIN,
  code_prompt: describeWall("requires_login", "a prompt for a one-time code or a second device"),
  block_notice: describeWall("network_blocked", "a block notice from a provider, an authority or a web filter"),
  server_default: describeWall("placeholder_page", "the default page of a web server or hosting account"),
  parked_domain: describeWall("placeholder_page", "the page of a domain that is parked, expired or for sale"),
  under_construction: describeWall("placeholder_page", "a notice that the site is not launched or is suspended"),
  soft_404: { code: "http_404", message: "The response is a not-found page (soft 404)." },
  error_page: describeWall("render_error", "an error page"),
  entry_gate: describeWall("thin_extract", "a waiting room, an age check or a regional block"),
  consent_wall: describeWall("thin_extract", "a cookie consent prompt"),
  bare_notice: {
    code: "thin_extract",
    message:
      "The response has the structure of a notice: little text, and no links into a site. It is probably not the requested page.",
  },
  script_shell: {
    code: "thin_extract",
    message: "The page is an empty shell that requires JavaScript. A browser may be able to render it.",
  },
  empty_page: { code: "thin_extract", message: "The page has no text other than navigation and notices." },
  paywall: { code: "paywall", message: "The page contains only a teaser; the full text requires a subscription." },
} satisfies Record<string, { code: FailureCode; message: string }>;

export type WallReason = keyof typeof WALL_FAILURES;
